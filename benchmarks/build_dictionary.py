"""Rebuilds the Zstandard dictionary of stored records, from the demo's made-up pages.

No database that was written with the old dictionary can be read with the new one, so run it only with a migration.
"""

import tempfile

import sqlalchemy as sa
from commands import Workspace

from webclass.knowledge import load_ontology
from webclass.store import open_database
from webclass.store.database.compression import DICTIONARY_FILE, zstd
from webclass.store.tables import entities as tables

BYTES = 8000
TABLES = (tables.profiles, tables.statements, tables.subjects, tables.citations, tables.clusters)


def main():
    with tempfile.TemporaryDirectory() as folder:
        Workspace(folder).run("demo", "--keep", "demo.db")
        with open_database(f"{folder}/demo.db", load_ontology([])) as database, database.read() as connection:
            records = [data for table in TABLES for data in connection.scalars(sa.select(table.c.data))]
            records += map(str.encode, connection.scalars(sa.select(tables.entities.c.data)))
    DICTIONARY_FILE.write_bytes(zstd.train_dict(records, BYTES).dict_content)


if __name__ == "__main__":
    main()
