"""Rebuilds the Zstandard dictionaries of stored records: python benchmarks/build_dictionaries.py ARCHIVE

Their text comes from the demo's made-up pages. A crawl of the archive gives only the frequencies of bytes and matches.
A database cannot be read with other dictionaries than it was written with, so run this only with a migration.
"""

import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import sqlalchemy as sa
from commands import Workspace

from webclass.knowledge import load_ontology
from webclass.store import open_database
from webclass.store.database.compression import DICTIONARIES, LEVEL, Compressed, zstd
from webclass.store.database.schema import metadata

MOST_BYTES = 100_000


def records(path):
    """By the name of their dictionary."""
    found = defaultdict(list)
    with open_database(path, load_ontology([])) as database, database.read() as connection:
        for column in (each for table in metadata.tables.values() for each in table.c):
            if isinstance(column.type, Compressed):
                plain = sa.type_coerce(column, Compressed(column.type.dictionary))
                found[column.type.dictionary] += connection.scalars(sa.select(plain).where(column.is_not(None)))
    return found


def main():
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(folder)
        workspace.run("demo", "--keep", "demo.db")
        workspace.run("crawl", "--archive", Path(sys.argv[1]).resolve())
        made_up, real = records(workspace.folder / "demo.db"), records(workspace.database)
    for name, examples in made_up.items():
        # The end of a dictionary is the cheapest to refer to, and short records gain the most.
        text = b"".join(sorted(examples, key=len, reverse=True))[-MOST_BYTES:]
        dictionary = zstd.finalize_dict(zstd.ZstdDict(text, is_raw=True), real[name], 2 * MOST_BYTES, LEVEL)
        (DICTIONARIES / f"{name}.dict").write_bytes(dictionary.dict_content)


if __name__ == "__main__":
    main()
