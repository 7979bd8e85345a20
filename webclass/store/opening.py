"""Opens a database, and brings its tables and rows up to date."""

from pathlib import Path

from webclass.config import DEFAULT_DATABASE, project_folder, setting
from webclass.knowledge import Ontology
from webclass.store.database import migrations
from webclass.store.database.database import Database
from webclass.store.database.engines import database_url
from webclass.store.database.failures import NoDatabase
from webclass.store.search.index import refresh_index


def open_database(location: str | Path | None, ontology: Ontology, *, create: bool = True) -> Database:
    """Opens a URL or the path of a SQLite file (None: WEBCLASS_DB), and brings its tables up to date."""
    url = database_url(location or setting("WEBCLASS_DB") or project_folder() / DEFAULT_DATABASE)
    database = Database(url, ontology)
    if not create and database.dialect == "sqlite" and not Path(database.name).exists():
        raise NoDatabase(f"there is no database at {database.name}: run `webclass crawl` or set WEBCLASS_DB")
    try:
        with database.read() as connection:
            if migrations.has_tables(connection):
                database.follow_list_columns(connection)
            current = migrations.is_current(connection, database.ontology)
        if not current:
            # Imported late, since it loads all of resolution.
            from webclass.store.entities.ontology_changes import follow_types

            with database.write() as connection:
                migrations.upgrade(connection, database.ontology)
                follow_types(connection, database.ontology)
                refresh_index(connection, database.ontology)  # last, since it takes each value to have its type
            with database.read() as connection:
                database.follow_list_columns(connection)
    except BaseException:
        database.close()
        raise
    return database
