"""Finds, reads and checks the built-in and the user's Turtle files."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

import webclass.ontology
from webclass.config import paths_in, setting, user_path
from webclass.knowledge.checking import check
from webclass.knowledge.classes import build_classes
from webclass.knowledge.model import Ontology
from webclass.knowledge.nodes import OntologyError
from webclass.knowledge.turtle import read_nodes, spell

BUILT_IN = Path(webclass.ontology.__file__).parent
MAX_FILE_BYTES = 2_000_000


def load_ontology(own: str | Iterable[str | Path] | None = None) -> Ontology:
    """The built-in ontology and the user's `own` files or folders, by default those of WEBCLASS_ONTOLOGY."""
    if own is None:
        own = setting("WEBCLASS_ONTOLOGY")
    if isinstance(own, str):
        own = paths_in(own)
    files = {file.resolve(): file for place in (BUILT_IN, *own) for file in _turtle_files(user_path(place))}
    return _load(tuple((file, hashlib.sha256(file.read_bytes()).digest()) for file in files.values()))


def _turtle_files(place: Path) -> Iterator[Path]:
    if not place.exists():
        raise OntologyError(f"WEBCLASS_ONTOLOGY: there is no file or folder {place}")
    inside = (each for each in place.rglob("*") if each.suffix.lower() == ".ttl" and not each.name.startswith("."))
    for file in sorted(inside) if place.is_dir() else [place]:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise OntologyError(f"{file}: larger than the limit of {MAX_FILE_BYTES:,} bytes for an ontology file")
        yield file


@lru_cache(maxsize=8)
def _load(versions: tuple[tuple[Path, bytes], ...]) -> Ontology:
    named = read_nodes(file for file, _ in versions)
    check(named)
    phrase_terms = {ref for ref, node in named.items() if node.one("rdfs:range") == "wc:Phrase"}
    phrases = frozenset(
        phrase
        for top in named.values()
        for node in top.walk()
        for term in phrase_terms & node.values.keys()
        for phrase in node.values[term]
    )
    digest = hashlib.sha256("\n".join(f"{ref} {spell(node)}" for ref, node in named.items()).encode(errors="replace"))
    return Ontology(build_classes(named), named, phrases, digest.hexdigest()[:16])
