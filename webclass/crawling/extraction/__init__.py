"""The records of one page, with no database left behind."""
