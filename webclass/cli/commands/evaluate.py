"""webclass evaluate"""

import json

import click

from webclass.cli.database import opened
from webclass.cli.output import print_table, say


@click.command("evaluate")
@click.argument("file", required=False)
@click.option("--class", "default", default="", metavar="CLASS", help="The class of the file's rows that name none.")
@click.option("--misses", type=click.IntRange(0), default=10, show_default=True, help="How many mistakes to list.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as one JSON object.")
def command(file: str | None, default: str, misses: int, as_json: bool) -> None:
    """Measure how well pages are recognised, against your labels.

    It prints precision, recall, F1, the confusion matrix and the worst mistakes, and changes nothing. With no FILE,
    trained models are cross-validated by site on your stored labels. With a FILE of other labels (CSV or JSONL, as
    for `webclass label`), the models in use are scored against those.

    \b
    Examples:
      webclass evaluate
      webclass evaluate held-out.csv --json
    """
    from webclass.cli.evaluations import cautions, extent
    from webclass.learn.label_files import read_labels
    from webclass.learn.user_models import evaluate

    with opened() as database:
        evaluation = evaluate(database, read_labels(file, database.ontology, default).labels if file else None)
    figures = evaluation.figures(misses)
    if as_json:
        click.echo(json.dumps(figures))
        return
    say(f"{extent(evaluation.dataset)}, judged by {evaluation.method}. Macro-F1 {figures['macro_f1']:.3f}.")
    for title in filter(figures.get, ("class", "kind", "subclass", "value")):
        rows = (
            [name, *(f"{each[rate]:.3f}" for rate in ("precision", "recall", "f1")), each["labelled"]]
            for name, each in figures[title].items()
        )
        say("")
        print_table([title, "precision", "recall", "F1", "labelled"], rows)
    say("")
    matrix = figures["confusion"]
    print_table(["labelled \\ given", *matrix[min(matrix)]], ([name, *row.values()] for name, row in matrix.items()))
    if figures["misses"]:
        say("\nWorst misses (`webclass explain URL` says why):")
        say(*("  {confidence:.2f}  {labelled} taken for {given}  {url}".format(**each) for each in figures["misses"]))
    say(*cautions(evaluation))
