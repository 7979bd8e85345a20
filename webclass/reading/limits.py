"""How much of a page is read. docs/limits.md lists these."""

MAX_TAGS = 1_000_000
MAX_NESTING = 3_000  # elements inside each other
MAX_ATTRIBUTES = 5_000  # of one element
MAX_DEPTH = 100  # blocks below this depth stand beside each other
MAX_TEXT = 1_000_000  # characters
MAX_BLOCKS = 50_000
MAX_LINKS = 20_000
MAX_LINK_TEXT = 500
MAX_FRAMES = 20
MAX_RECORDS = 10_000  # of a list
MAX_ITEMS = 5_000  # of embedded metadata: microdata properties, or values of a script's JSON
PDF_FIRST_PAGES = 8
PDF_LAST_PAGES = 2
