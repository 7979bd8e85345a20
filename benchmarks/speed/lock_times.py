"""Runs webclass, and prints as JSON how long it held each lock that every worker needs: python lock_times.py crawl …

Before each merge the records get a new revision, as if another worker had merged meanwhile. So each step pays for
checking what it has read, as it would among many workers.
"""

import atexit
import json
import runpy
import time
from collections import Counter
from contextlib import contextmanager

from webclass.store import Database
from webclass.store.entities.storage import SqlRecordStorage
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


def after_another_merge(holding):
    def hold(database, lock):
        with database.write_shared() as connection:
            SqlRecordStorage(connection).save()
        return holding(database, lock)

    return hold


if __name__ == "__main__":
    Database.write, runs.add_counts = timed(Database.write, "whole database"), add_counts
    Database.write_shared, Database.holding = timed(Database.write_shared), after_another_merge(timed(Database.holding))
    atexit.register(lambda: print(json.dumps(held)))
    runpy.run_module("webclass", run_name="__main__")
