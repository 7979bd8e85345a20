"""The far end of `Isolation`. It ends when its worker does."""

import sys

import psutil

from webclass.crawling.worker.collector import collect_seldom
from webclass.crawling.worker.examiner import Examiner
from webclass.crawling.worker.isolation import framed, receive
from webclass.knowledge import load_ontology

MAX_MEMORY_BYTES = 3 * 1024**3


def serve() -> None:
    errands, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    collect_seldom()
    if psutil.LINUX:
        psutil.Process().rlimit(psutil.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    examiner = Examiner(load_ontology(), *receive(errands))
    answers.write(framed("ready"))
    answers.flush()
    while visit := receive(errands):
        examiner.examine(visit)
        answers.write(framed(visit.outcome.summary))
        answers.flush()


if __name__ == "__main__":
    serve()
