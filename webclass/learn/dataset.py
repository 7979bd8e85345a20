"""Loads labelled pages from the database, as input to training and evaluation."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from webclass.classify.classifier import Classifier
from webclass.classify.teaching import Label
from webclass.classify.verdict import Kind
from webclass.errors import UserError
from webclass.learn.rankers import LabelledCandidates, labelled_candidates
from webclass.learn.training import LabelledPage
from webclass.reading import try_read
from webclass.store import Database
from webclass.store.curation.teaching import judged_pages
from webclass.store.pages.pages import final_url, stored_page
from webclass.urls import address
from webclass.values.findings import Findings

FEW = 5  # labels of an outcome
BACKGROUND = 100  # the most contrast pages that are added
SURE = 0.7


@dataclass
class Dataset:
    """The labelled pages that are stored, the candidates for their labelled values, and what was left out."""

    pages: list[LabelledPage] = field(default_factory=list)
    choices: list[LabelledCandidates] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # labelled pages that are not stored, or cannot be read
    unknown: set[str] = field(default_factory=set)  # labelled classes that the ontology lacks


def load_dataset(database: Database, labels: Iterable[Label], classifier: Classifier) -> Dataset:
    """Reads the stored page of each label. Raises UserError if that leaves nothing to learn from."""
    dataset, labels = Dataset(), list(labels)
    if not labels:
        raise UserError("no page is labelled yet: see `webclass label --help`")
    classes = database.ontology.classes
    dataset.unknown = {label.page_class for label in labels if label.page_class and label.page_class not in classes}
    for label, findings in _findings(database, (label for label in labels if label.page_class not in dataset.unknown)):
        if findings is None:
            dataset.missing.append(label.url)
            continue
        dataset.pages.append(LabelledPage(classifier.profile(findings), label))
        dataset.choices += labelled_candidates(findings, label) if label.values else []
    if dataset.unknown and not any(page.label.page_class for page in dataset.pages):
        raise UserError(f"the labels name the class {', '.join(sorted(dataset.unknown))}: is WEBCLASS_ONTOLOGY set?")
    if not dataset.pages:
        raise UserError(
            f"no labelled page is stored: fetch them first, as in `webclass crawl --seeds {dataset.missing[0]}`"
        )
    return dataset


def contrast_pages(database: Database, pages: list[LabelledPage], built_in: Classifier) -> list[LabelledPage]:
    """Unlabelled pages to train on when the labels are all junk, or have hardly any junk.

    They are stored pages of the missing outcome that were classified with high confidence.
    """
    junk = [page for page in pages if page.label.kind is Kind.JUNK]
    if len(junk) == len(pages):
        lacking = {built_in.judge(page.profile).page_class for page in junk} - {None}
    else:
        lacking = {None} if len(junk) < FEW else set()
    if not lacking:
        return []
    labelled = {address(page.profile.url) for page in pages}
    with database.read() as connection:
        stored = judged_pages(connection, 50 * BACKGROUND, surest=True)
    sure = [page for page in stored if page.page_class in lacking and page.confidence >= SURE]
    labels = [Label(page.url, Kind(page.kind), page.page_class) for page in sure if address(page.url) not in labelled]
    found = _findings(database, labels[: min(BACKGROUND, 2 * len(pages) + FEW)])
    return [LabelledPage(built_in.profile(findings), label) for label, findings in found if findings]


def _findings(database: Database, labels: Iterable[Label]) -> Iterator[tuple[Label, Findings | None]]:
    with database.read() as connection:
        for label in labels:
            document = try_read(stored_page(connection, final_url(connection, label.url)))
            yield label, Findings(document, database.ontology) if document else None
