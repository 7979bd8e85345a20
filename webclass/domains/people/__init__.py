"""What the finders of people and organizations share."""
