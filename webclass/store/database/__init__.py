"""Opening a database, migrating it and writing to it."""
