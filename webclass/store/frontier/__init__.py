"""What waits to be fetched, and who is fetching it."""
