"""Loads webclass once, then forks for each command that it is sent: a test need not pay for the start every time."""

import json
import os
import runpy
import signal
import sys
from functools import cache
from pathlib import Path
from subprocess import PIPE, CompletedProcess, Popen
from tempfile import TemporaryDirectory

from support.web import Shell


class QuickShell(Shell):
    """As Shell, but `run` forks. What only a fresh interpreter shows needs a Shell."""

    def complete(self, arguments, program, timeout):
        with TemporaryDirectory() as scratch:
            out, err = Path(scratch, "out"), Path(scratch, "err")
            environment = os.environ | self.environment
            order = [program, [*map(str, arguments)], str(self.folder), environment, str(out), str(err), timeout]
            print(json.dumps(order), file=_zygote().stdin, flush=True)
            code = int(_zygote().stdout.readline())
            return CompletedProcess(arguments, code, out.read_text(errors="replace"), err.read_text())


@cache
def _zygote():
    return Popen(
        [sys.executable, "-m", "support.zygote"], cwd=Path(__file__).parents[1], stdin=PIPE, stdout=PIPE, text=True
    )


def _become(program, arguments, folder, environment, out, err, timeout):
    signal.alarm(timeout)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for number, path in enumerate((os.devnull, out, err)):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT), number)
    sys.argv = [program, *arguments]
    runpy.run_module(program, run_name="__main__")


def _serve():
    import gc

    import psycopg  # noqa: F401
    import tldextract  # noqa: F401

    import webclass.crawling.launch
    import webclass.spiders.loader  # noqa: F401
    from support.conferences import call
    from webclass.analysis import Analyser
    from webclass.knowledge import load_ontology
    from webclass.reading import RawPage

    Analyser(load_ontology([])).analyse(RawPage("https://a.example/", call().encode()), {"cfp": 0})
    gc.freeze()
    while line := sys.stdin.readline():
        if (child := os.fork()) == 0:
            return _become(*json.loads(line))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
    return None


if __name__ == "__main__":
    _serve()
