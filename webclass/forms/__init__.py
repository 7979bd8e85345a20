"""Search forms: finding them, understanding their fields, and using them as engines."""
