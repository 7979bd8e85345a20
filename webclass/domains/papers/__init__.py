"""The front matter of a publication: what its metadata states and what its first page shows."""
