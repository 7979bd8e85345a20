"""Where a crawl starts: search engines, catalogues, feeds and seed files."""
