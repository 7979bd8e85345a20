"""Finders that serve only the built-in classes."""
