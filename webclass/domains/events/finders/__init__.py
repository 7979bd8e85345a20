"""The finders of events, a module for each value type."""
