"""Finds the typed candidates for an attribute's value in a `Document`."""
