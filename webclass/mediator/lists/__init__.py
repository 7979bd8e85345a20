"""Kept lists: the YAML or CSV files that people maintain by hand, which `import` reads and `sync` patches."""
