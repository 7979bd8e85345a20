"""The tables, a module for each concern. Importing any of them declares all on `metadata`."""

from webclass.store.tables import curation, entities, forms, frontier, lists, observed, search, seeding, watches

__all__ = ["curation", "entities", "forms", "frontier", "lists", "observed", "search", "seeding", "watches"]
