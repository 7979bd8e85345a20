"""The settled values of one small page."""

import dataclasses

from support.pages import findings
from webclass.extract.claims import extract
from webclass.resolve.settling.settle import Authority, Source, settle


def value_of(ontology, class_name, attribute, html, url="https://site.example/"):
    page_class = ontology.classes[class_name]
    page_class = dataclasses.replace(page_class, attributes={attribute: page_class.attributes[attribute]})
    claims = extract(findings(html, ontology, url), page_class)
    values = [claim.value for claim in settle(page_class, [Source(url, Authority.CONTENT, claims)]).get(attribute, [])]
    return values if page_class.attributes[attribute].many else next(iter(values), None)


def name_of(*arguments):
    """Related entities by name alone."""
    value = value_of(*arguments)
    if isinstance(value, list):
        return [each["name"] for each in value]
    return value["name"] if isinstance(value, dict) else value
