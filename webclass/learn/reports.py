"""Formats the results of `webclass evaluate` and `webclass train`."""

from collections.abc import Iterator, Mapping
from typing import Any

from webclass.classify.teaching import Label
from webclass.classify.verdict import Kind, Verdict
from webclass.learn.dataset import Dataset
from webclass.learn.metrics import ENOUGH, Confusion, Tally
from webclass.learn.user_models import Evaluation, Training, class_or_junk


def evaluation_lines(evaluation: Evaluation, misses: int) -> Iterator[str]:
    """The lines that `webclass evaluate` prints, with at most `misses` wrong answers."""
    classes = evaluation.classes
    yield f"{_extent(evaluation.dataset)}, judged by {evaluation.method}."
    yield from _rates("class", _tallies(classes))
    yield f"macro-F1 {classes.macro_f1:.3f}"
    yield from _matrix(classes)
    for title, tallies in _details(evaluation).items():
        yield from _rates(title, tallies)
    if worst := worst_misses(evaluation)[:misses]:
        yield "\nWorst misses (`webclass explain URL` says why):"
        for label, verdict in worst:
            yield f"  {verdict.confidence:.2f}  {class_or_junk(label)} taken for {class_or_junk(verdict)}  {label.url}"
    yield from _cautions(evaluation)


def evaluation_data(evaluation: Evaluation, misses: int) -> dict[str, Any]:
    """The same figures as JSON."""
    classes = evaluation.classes
    return {
        "method": evaluation.method,
        "pages": len(evaluation.verdicts),
        "not_stored": len(evaluation.dataset.missing),
        "macro_f1": classes.macro_f1,
        **{
            title: {
                name: {"precision": each.precision, "recall": each.recall, "f1": each.f1, "labelled": each.wanted}
                for name, each in tallies.items()
            }
            for title, tallies in ({"class": _tallies(classes)} | _details(evaluation)).items()
        },
        "confusion": {
            wanted: {given: classes.counts[wanted, given] for given in classes.outcomes} for wanted in classes.labelled
        },
        "too_few": classes.scarce,
        "misses": [
            {"url": label.url, "labelled": class_or_junk(label), "given": class_or_junk(verdict)}
            for label, verdict in worst_misses(evaluation)[:misses]
        ],
    }


def training_lines(training: Training) -> Iterator[str]:
    """The lines that `webclass train` prints."""
    evaluation, old = training.evaluation, "your old models" if training.had_models else "the rules and built-in models"
    contrast = f", and {len(training.contrast)} stored pages for contrast" if training.contrast else ""
    yield f"Trained on {_extent(evaluation.dataset)}{contrast}."
    new_score = evaluation.classes.macro_f1
    yield f"Macro-F1 {new_score:.3f} in {evaluation.method}, against {training.old_score:.3f} for {old}."
    if len(evaluation.classes.labelled) < 2 and not training.contrast:
        yield "The labels show one class only, so it cannot be told from anything: label some other pages too."
    elif training.kept:
        yield "Crawls use the new models from their next start; `webclass reanalyse` applies them to stored pages."
    else:
        yield f"That is worse, so {old} stay in use; --force overrides."
    for name, scores in training.rankers.items():
        if scores.after is None:
            outcome = "too few sites to learn from"
        else:
            outcome = f"{scores.after.f1:.3f} with a ranker, which is {'kept' if scores.model else 'not kept'}"
        yield f"{name.capitalize()}: F1 {scores.before.f1:.3f}; {outcome}."
    yield from _cautions(evaluation)


def worst_misses(evaluation: Evaluation) -> list[tuple[Label, Verdict]]:
    """The wrong answers, the most confident first."""
    wrong = [(label, verdict) for label, verdict in evaluation.answers if label.page_class != verdict.page_class]
    return sorted(wrong, key=lambda each: (-each[1].confidence, each[0].url))


def _extent(dataset: Dataset) -> str:
    pages, sites = len(dataset.pages), len({page.site for page in dataset.pages})
    return f"{pages} labelled page{'s' * (pages != 1)} of {sites} site{'s' * (sites != 1)}"


def _tallies(confusion: Confusion) -> dict[str, Tally]:
    return {outcome: confusion.tally(outcome) for outcome in confusion.labelled}


def _details(evaluation: Evaluation) -> dict[str, dict[str, Tally]]:
    """The figures by kind, by subclass and by value, for those that the labels cover."""
    answers = evaluation.answers
    kinds = Confusion((label.kind.value, verdict.kind.value) for label, verdict in answers)
    subclasses = Confusion((label.subclass, verdict.subclass or "") for label, verdict in answers if label.subclass)
    details = {
        "kind": _tallies(kinds) if set(kinds.labelled) - {Kind.CONTENT, Kind.JUNK} else {},
        "subclass": _tallies(subclasses),
        "value": {name.removeprefix("value "): each for name, each in evaluation.values.items()},
    }
    return {title: tallies for title, tallies in details.items() if tallies}


def _rates(title: str, tallies: Mapping[str, Tally]) -> Iterator[str]:
    width = max(map(len, (title, *tallies)))
    yield f"\n{title:<{width}}  precision  recall     F1  labelled"
    for name, each in tallies.items():
        yield f"{name:<{width}}  {each.precision:9.3f}  {each.recall:6.3f}  {each.f1:5.3f}  {each.wanted:8}"


def _matrix(confusion: Confusion) -> Iterator[str]:
    corner, widths = "labelled \\ given", {given: max(len(given), 5) for given in confusion.outcomes}
    width = max(map(len, (corner, *confusion.labelled)))
    yield f"\n{corner:<{width}}" + "".join(f"  {given:>{each}}" for given, each in widths.items())
    for wanted in confusion.labelled:
        cells = (f"  {confusion.counts[wanted, given]:{each}}" for given, each in widths.items())
        yield f"{wanted:<{width}}{''.join(cells)}"


def _cautions(evaluation: Evaluation) -> Iterator[str]:
    dataset, classes = evaluation.dataset, evaluation.classes
    if classes.scarce:
        counts = ", ".join(f"{outcome} ({classes.tally(outcome).wanted})" for outcome in classes.scarce)
        yield f"\nToo few examples to tell for {counts}: label at least {ENOUGH} of each, from several sites."
    if dataset.missing:
        yield f"Left out, not stored or not readable: {len(dataset.missing)} labelled, such as {dataset.missing[0]}"
    if dataset.unknown:
        yield f"Left out, not in the ontology: the labels of {', '.join(sorted(dataset.unknown))}"
