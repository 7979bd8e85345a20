"""Labels joined with their stored pages, ready to learn from or to be judged by."""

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
BACKGROUND = 100  # the most pages borrowed for it
SURE = 0.7


@dataclass
class Dataset:
    lessons: list[LabelledPage] = field(default_factory=list)
    choices: list[LabelledCandidates] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # labelled pages that are not stored, or cannot be read
    unknown: set[str] = field(default_factory=set)  # labelled classes that the ontology lacks


def load_dataset(database: Database, labels: Iterable[Label], classifier: Classifier) -> Dataset:
    dataset, labels = Dataset(), list(labels)
    if not labels:
        raise UserError("no page is labelled yet: see `webclass label --help`")
    classes = database.ontology.classes
    dataset.unknown = {label.page_class for label in labels if label.page_class and label.page_class not in classes}
    for label, findings in _findings(database, (label for label in labels if label.page_class not in dataset.unknown)):
        if findings is None:
            dataset.missing.append(label.url)
            continue
        dataset.lessons.append(LabelledPage(classifier.profile(findings), label))
        dataset.choices += labelled_candidates(findings, label) if label.values else []
    if dataset.unknown and not any(lesson.label.page_class for lesson in dataset.lessons):
        raise UserError(f"the labels name the class {', '.join(sorted(dataset.unknown))}: is WEBCLASS_ONTOLOGY set?")
    if not dataset.lessons:
        raise UserError(
            f"no labelled page is stored: fetch them first, as in `webclass crawl --seeds {dataset.missing[0]}`"
        )
    return dataset


def contrast_pages(database: Database, lessons: list[LabelledPage], untaught: Classifier) -> list[LabelledPage]:
    """Stored pages that were judged with certainty, to stand for the side that the labels hardly show.

    People label what they want, or only the mistakes, and a model needs to see both sides.
    """
    junk = [lesson for lesson in lessons if lesson.label.kind is Kind.JUNK]
    if len(junk) == len(lessons):
        lacking = {untaught.judge(lesson.profile).page_class for lesson in junk} - {None}
    else:
        lacking = {None} if len(junk) < FEW else set()
    if not lacking:
        return []
    labelled = {address(lesson.profile.url) for lesson in lessons}
    with database.read() as connection:
        pages = judged_pages(connection, 50 * BACKGROUND, surest=True)
    sure = [page for page in pages if page.page_class in lacking and page.confidence >= SURE]
    labels = [Label(page.url, Kind(page.kind), page.page_class) for page in sure if address(page.url) not in labelled]
    found = _findings(database, labels[: min(BACKGROUND, 2 * len(lessons) + FEW)])
    return [LabelledPage(untaught.profile(findings), label) for label, findings in found if findings]


def _findings(database: Database, labels: Iterable[Label]) -> Iterator[tuple[Label, Findings | None]]:
    with database.read() as connection:
        for label in labels:
            document = try_read(stored_page(connection, final_url(connection, label.url)))
            yield label, Findings(document, database.ontology) if document else None
