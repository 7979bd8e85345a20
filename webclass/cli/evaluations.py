"""The sentences about an evaluation that `evaluate` and `train` both print."""

from collections.abc import Iterator

from webclass.cli.output import counted
from webclass.learn.dataset import Dataset
from webclass.learn.user_models import ENOUGH, Evaluation


def extent(dataset: Dataset) -> str:
    sites = {page.site for page in dataset.pages}
    return f"{counted(len(dataset.pages), 'labelled page')} of {counted(len(sites), 'site')}"


def cautions(evaluation: Evaluation) -> Iterator[str]:
    dataset = evaluation.dataset
    if counts := ", ".join(f"{outcome} ({count})" for outcome, count in evaluation.scarce.items()):
        yield f"\nToo few examples to tell for {counts}: label at least {ENOUGH} of each, from several sites."
    if dataset.missing:
        yield f"Left out, not stored or not readable: {len(dataset.missing)} labelled, such as {dataset.missing[0]}"
    if dataset.unknown:
        yield f"Left out, not in the ontology: the labels of {', '.join(sorted(dataset.unknown))}"
