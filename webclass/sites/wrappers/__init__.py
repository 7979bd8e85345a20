"""Wrappers: selectors that read the values of sites made from templates."""
