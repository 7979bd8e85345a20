"""The claims of an entity's pages → its values."""
