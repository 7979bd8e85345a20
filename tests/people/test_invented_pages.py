"""The values of the invented pages of researchers, organizations, projects and papers."""

import tomllib
from pathlib import Path

import pytest

from support.extraction import settled, source
from webclass.resolve.identity import text_of
from webclass.resolve.settling.settle import Authority

TESTS = Path(__file__).parents[1]
FILES = {
    "researcher": "people/researchers.toml",
    "organization": "people/organizations.toml",
    "project": "people/projects.toml",
    "paper": "papers/papers.toml",
}
CASES = {
    (class_name, title): case
    for class_name, file in FILES.items()
    for title, case in tomllib.loads((TESTS / file).read_text(encoding="utf-8")).items()
}


def plain(value):
    if isinstance(value, list):
        return list(map(plain, value))
    return text_of(value) if isinstance(value, dict) else "" if value is None else value


@pytest.mark.parametrize(("class_name", "title"), CASES)
def test_values(ontology, class_name, title):
    expected = dict(CASES[class_name, title])
    url = expected.pop("url", "https://site.example/")
    sources = [source(ontology, expected.pop("html"), url, name=class_name)]
    for path, html in expected.pop("pages", {}).items():
        sources.append(source(ontology, html, url + path, Authority.AUXILIARY, class_name))
    values = settled(ontology, sources, class_name)
    assert {key: plain(values[key]) for key in expected} == expected


@pytest.mark.parametrize("class_name", FILES)
@pytest.mark.parametrize("html", ["<html></html>", "<img src=a.png alt='Lund University'>", "<title>-</title>"])
def test_a_page_with_no_text_has_no_name(ontology, class_name, html):
    values = settled(ontology, [source(ontology, html, "https://site.example/2019/a/", name=class_name)], class_name)
    assert not values.get("name") and not values.get("title")
