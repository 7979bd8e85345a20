"""Watches, which report once to each profile what is new, has changed or is nearly due."""
