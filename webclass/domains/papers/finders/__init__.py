"""The finders of publications, a module for each value type."""
