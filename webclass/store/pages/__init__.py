"""Stored pages and their versions."""
