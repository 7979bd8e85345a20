"""Stored entities, and the tables that show them."""
