"""Dates with the words that say what each is the date of."""
