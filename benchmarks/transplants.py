"""A page's own text in another site's template: a workshop on its host's site, or a project on a laboratory's.

The corpus has few such pages. Without them, a model learns that whatever wears a site's template belongs to its entity.
"""

from html import escape

from selectolax.lexbor import LexborHTMLParser

from webclass.reading import RawPage
from webclass.sites.templates import TITLE_SEPARATOR

FURNITURE = ["script", "style", "nav", "footer"]
MOST_OF_IT = 0.85


def transplant(guest, guest_site, host, host_site, url):
    """`guest` in place of the own text of `host`. Each comes with another page of its site, or with None."""
    guest_tree, tree = _parsed(guest), _parsed(host)
    guest_tree.strip_tags(FURNITURE)
    content, place = _own_element(guest_tree, guest_site), _own_element(tree, host_site)
    if content is None or place is None or place.tag == "body":
        return None
    own, repeated = _title_parts(guest_tree, guest_site)[0], _title_parts(tree, host_site)[1]
    title = escape(" | ".join(own[:2] + repeated))
    place.inner_html = content.inner_html
    tree.strip_tags(["script", "meta"])
    return RawPage(url, f"<title>{title}</title>{tree.body.html}".encode(), "text/html; charset=utf-8")


def _parsed(raw):
    return LexborHTMLParser(raw.body.decode(errors="replace"))


def _texts(element):
    nodes = (node for node in element.traverse(include_text=True) if node.tag == "-text")
    return [text for node in nodes if node.parent.tag not in FURNITURE and (text := node.text_content.strip())]


def _own_element(tree, other_page):
    """The smallest element with most of the text that the other page lacks, and the first such heading."""
    if tree.body is None:
        return None
    repeated = set(_texts(_parsed(other_page).root)) if other_page else set()

    def own(element):
        return sum(len(text) for text in _texts(element) if text not in repeated)

    def headings(element):
        return [each.text() for each in element.css("h1, h2, h3") if own(each)][:1]

    element, whole, first = tree.body, own(tree.body), headings(tree.body)
    while whole and (child := max(element.iter(), key=own, default=None)) and own(child) >= MOST_OF_IT * whole:
        if headings(child) != first:
            break
        element = child
    return element if whole else None


def _title_parts(tree, other_page):
    """Those that are the page's own, and those that its site repeats."""

    def parts(each):
        title = each.css_first("title")
        return TITLE_SEPARATOR.split(title.text().strip()) if title else []

    theirs = parts(_parsed(other_page)) if other_page else []
    return [each for each in parts(tree) if each not in theirs], [each for each in parts(tree) if each in theirs]
