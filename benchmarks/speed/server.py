"""Serves real pages under their own host names on one loopback port: python server.py PORT PAGES.pickle REPLY_SECONDS

Hosts that start with `copy1.`, `copy2.` and so on hold further copies of that web, each linking only to itself.
"""

import asyncio
import pickle
import re
import sys
import time
from pathlib import Path

from aiohttp import web

COPY = re.compile(r"(?:copy\d+\.)?")


def main():
    pages, asked = pickle.loads(Path(sys.argv[2]).read_bytes()), []

    async def answer(request):
        if request.path == "/_asked":
            reply = web.json_response(asked)
            asked.clear()
            return reply
        asked.append((time.time(), f"http://{request.host}{request.raw_path}"))
        await asyncio.sleep(float(sys.argv[3]))
        copy = COPY.match(request.host)[0]
        url = f"http://{request.host.removeprefix(copy)}{request.raw_path}"
        if url not in pages:
            return web.Response(status=404)
        content_type, body = pages[url]
        body = body.replace(b"http://", f"http://{copy}".encode()) if copy else body
        return web.Response(body=body, headers={"Content-Type": content_type})

    application = web.Application()
    application.router.add_get("/{path:.*}", answer)
    web.run_app(application, host="127.0.0.1", port=int(sys.argv[1]), access_log=None, print=None, backlog=1024)


if __name__ == "__main__":
    main()
