"""What a page's URL says, before its text is looked at."""

from dataclasses import dataclass

from webclass.hints.knowledge import classes_usually_at
from webclass.knowledge import Ontology
from webclass.urls import address, parent_prefixes, site_of


@dataclass(frozen=True, slots=True)
class Location:
    address: str
    folder: str  # the address of the folder that holds the page and its companions
    site: str
    parents: list[str]  # nearest first
    usual_for: tuple[str, ...]  # the classes whose pages often have such a URL

    def holds(self, other_address: str) -> bool:
        return f"{other_address}/".startswith((f"{self.folder}/", f"{self.folder}?"))


def locate(url: str, ontology: Ontology) -> Location:
    path = url.partition("?")[0]
    folder, _, last = path.rpartition("/")
    return Location(
        address=address(url),
        folder=address(folder if "." in last else path),
        site=site_of(url),
        parents=parent_prefixes(url),
        usual_for=classes_usually_at(ontology, url),
    )
