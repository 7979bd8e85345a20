"""A process that leases addresses, fetches them and commits what they gave."""
