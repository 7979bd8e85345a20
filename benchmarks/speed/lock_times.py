"""Runs webclass, and prints as JSON how long it held each lock that every worker needs: python lock_times.py crawl …"""

import atexit
import json
import runpy
import time
from collections import Counter
from contextlib import contextmanager

from webclass.store import Database
from webclass.store.frontier import runs

held, since = Counter(), {}


def timed(method, name=None):
    """Times a transaction under the name, or under that of the lock that it is given."""

    @contextmanager
    def transaction(database, *lock):
        with method(database, *lock) as connection:
            started = time.monotonic()
            yield connection
        if name or lock:
            held[name or lock[0].name.lower()] += time.monotonic() - started
        if connection in since:
            held["counters"] += time.monotonic() - since.pop(connection)

    return transaction


def add_counts(connection, run_id, counts, add=runs.add_counts):
    if counts:
        since[connection] = time.monotonic()
    add(connection, run_id, counts)


if __name__ == "__main__":
    Database.write, runs.add_counts = timed(Database.write, "whole database"), add_counts
    Database.write_shared, Database.holding = timed(Database.write_shared), timed(Database.holding)
    atexit.register(lambda: print(json.dumps(held)))
    runpy.run_module("webclass", run_name="__main__")
