"""Learns the groups of a site and their slots, from the names of columns or from examples."""
