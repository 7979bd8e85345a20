"""Parses the user's corrections of values, and applies them over the values from pages."""
