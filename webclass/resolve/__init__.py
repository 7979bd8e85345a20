"""Entity resolution: groups the claims of pages into entities and chooses their values."""
