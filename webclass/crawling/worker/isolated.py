"""The subprocess of `Isolation`, which analyses the pages that it is sent. It ends when its worker does."""

import pickle
import sys
from contextlib import suppress

import psutil

from webclass.analysis import Analyser
from webclass.crawling.worker.garbage import collect_seldom
from webclass.crawling.worker.isolation import NotAnalysed, send
from webclass.knowledge import load_ontology

MAX_MEMORY_BYTES = 3 * 1024**3


def serve() -> None:
    pages, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    collect_seldom()
    if psutil.LINUX:
        psutil.Process().rlimit(psutil.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    analyser = Analyser(load_ontology(), *pickle.load(pages))
    send("ready", answers)
    while True:
        given = pickle.load(pages)
        try:
            page = analyser.analyse(given.raw, given.wanted, given.seeded)
            page.findings = page.site = None  # they hold the whole ontology
            send(page, answers)
        except Exception as error:
            send(NotAnalysed(f"it cannot be understood ({type(error).__name__})"), answers)


if __name__ == "__main__":
    with suppress(EOFError):
        serve()
