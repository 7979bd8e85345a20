"""Settling: chooses an entity's values from the claims of all its pages."""
