"""The finders of people and organizations, a module for each value type."""
