"""Everything that a database holds, to check that something is not in it."""

import sqlalchemy as sa

from webclass.store.database.schema import metadata


def stored_text(database):
    """Every row of every table, with its records decompressed. The bodies of pages stay compressed."""
    with database.read() as connection:
        queries = [
            sa.select(metadata.tables[name]) if name in metadata.tables else sa.text(f"select * from {name}")
            for name in sa.inspect(connection).get_table_names()
        ]
        return "\n".join(str(cell) for query in queries for row in connection.execute(query) for cell in row)
