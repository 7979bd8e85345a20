"""What the benchmarks on the public sets share: archives of chosen pages, and the user's commands."""

import io
import json

import corpus
from warcio import StatusAndHeaders, WARCWriter

PUBLIC = corpus.SHARED / "public"


def write_archive(path, pages):
    with path.open("wb") as stream:
        writer = WARCWriter(stream, gzip=path.suffix == ".gz")
        for page in pages:
            headers = StatusAndHeaders("200 OK", [("Content-Type", page.content_type)], protocol="HTTP/1.1")
            payload = io.BytesIO(page.body)
            writer.write_record(writer.create_warc_record(page.url, "response", payload=payload, http_headers=headers))
    return path


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def rates(right, given, wanted):
    precision, recall = right / max(given, 1), right / max(wanted, 1)
    return f"P {precision:.3f}  R {recall:.3f}  F1 {2 * right / max(given + wanted, 1):.3f}  n {wanted}"
