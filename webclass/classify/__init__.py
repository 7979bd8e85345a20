"""Decides a page's kind, class and subclass from the page alone."""
