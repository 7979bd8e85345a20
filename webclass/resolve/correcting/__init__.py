"""Reads the values that the user types, and lays them over those that pages state."""
