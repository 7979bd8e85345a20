"""Labels joined with their stored pages, ready to learn from or to be judged by."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from webclass.classify.classifier import Classifier
from webclass.classify.teaching import Label
from webclass.classify.verdict import Kind
from webclass.errors import UserError
from webclass.learn.rankers import Choice, choices_of
from webclass.learn.training import Lesson
from webclass.reading import Unreadable, read
from webclass.store import Database
from webclass.store.curation.teaching import judged_pages
from webclass.store.pages.pages import final_url, stored_page
from webclass.urls import address
from webclass.values.findings import Findings

FEW = 5  # labels of an outcome
BACKGROUND = 100  # the most pages borrowed for it
SURE = 0.7


@dataclass
class Course:
    lessons: list[Lesson] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # labelled pages that are not stored, or cannot be read
    unknown: set[str] = field(default_factory=set)  # labelled classes that the ontology lacks


def course_of(database: Database, labels: Iterable[Label], classifier: Classifier) -> Course:
    course, labels = Course(), list(labels)
    if not labels:
        raise UserError("no page is labelled yet: see `webclass label --help`")
    classes = database.ontology.classes
    course.unknown = {label.page_class for label in labels if label.page_class and label.page_class not in classes}
    for label, findings in _findings(database, (label for label in labels if label.page_class not in course.unknown)):
        if findings is None:
            course.missing.append(label.url)
            continue
        course.lessons.append(Lesson(classifier.profile(findings), label))
        course.choices += choices_of(findings, label) if label.values else []
    if course.unknown and not any(lesson.label.page_class for lesson in course.lessons):
        raise UserError(f"the labels name the class {', '.join(sorted(course.unknown))}: is WEBCLASS_ONTOLOGY set?")
    if not course.lessons:
        raise UserError(
            f"no labelled page is stored: fetch them first, as in `webclass crawl --seeds {course.missing[0]}`"
        )
    return course


def background(database: Database, lessons: list[Lesson], untaught: Classifier) -> list[Lesson]:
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
    return [Lesson(untaught.profile(findings), label) for label, findings in found if findings]


def _findings(database: Database, labels: Iterable[Label]) -> Iterator[tuple[Label, Findings | None]]:
    with database.read() as connection:
        for label in labels:
            raw = stored_page(connection, final_url(connection, label.url))
            try:
                yield label, Findings(read(raw), database.ontology) if raw else None
            except Unreadable:
                yield label, None
