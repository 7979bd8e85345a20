"""Everything that reads the tables for a user: search, exports, kept lists, contexts, watches and the web page."""
