"""Scrapy's components."""
