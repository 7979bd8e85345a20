"""A site's template, groups, slots and main pages."""
