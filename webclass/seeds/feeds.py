"""Sitemaps and RSS or Atom feeds, read as lists of addresses."""

import re
import zlib
from itertools import islice

from lxml import etree

from webclass.fetch.addresses import web_url

MAX_ENTRIES = 50_000  # both limits are those of the sitemap protocol
MAX_UNPACKED_BYTES = 50 * 1024 * 1024
ROOT = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?:<[?!](?:--.*?--|[^>\[]*+(?:\[.*?\]\s*)?)>\s*+)*+"
    rb"<(?:\w+:)?(urlset|sitemapindex|rss|feed|RDF)[\s>]",
    re.DOTALL,
)


def listed_urls(body: bytes, url: str) -> list[str] | None:
    """The entries of a sitemap, sitemap index or feed, gzipped or not. None for any other body."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_UNPACKED_BYTES)
        except zlib.error:
            return None
    if not ROOT.match(body[:4096]):
        return None
    root = parse_xml(body, url)
    if root is None:
        return None
    entries = islice(root.iter("{*}url", "{*}sitemap", "{*}item", "{*}entry"), MAX_ENTRIES)
    return list(filter(None, map(_address, entries)))


def parse_xml(body: bytes, url: str = "") -> etree._Element | None:
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True)
    try:
        return etree.fromstring(body.lstrip(), parser, base_url=url or None)
    except etree.XMLSyntaxError:
        return None


def _address(entry: etree._Element) -> str | None:
    links = [each for each in entry.iterfind("{*}link") if each.get("rel", "alternate") == "alternate"]
    ids = [each for each in entry.iterfind("{*}guid") if each.get("isPermaLink") != "false"]
    for element in (*entry.iterfind("{*}loc"), *links, *ids):
        text = (element.get("href") or element.text or "").strip()
        base = "" if element in ids else web_url(element.base or "") or ""
        if text and (url := web_url(text, base)):
            return url
    return None
