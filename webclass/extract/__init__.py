"""Turns the candidates of a page into claims."""
