"""Candidates → claims."""
