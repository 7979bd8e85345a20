"""One run of the crawl, from its options to its report."""
