"""`webclass extract`: gives the records of one page and leaves no database."""
