"""webclass evaluate"""

import click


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
    import json

    from webclass.knowledge import load_ontology
    from webclass.learn.label_files import read_labels
    from webclass.learn.reports import evaluation_data, evaluation_lines
    from webclass.learn.user_models import evaluate
    from webclass.store import open_database

    ontology = load_ontology()
    labels = read_labels(file, ontology, default).labels if file else None
    with open_database(None, ontology, create=False) as database:
        evaluation = evaluate(database, labels)
    click.echo(
        json.dumps(evaluation_data(evaluation, misses)) if as_json else "\n".join(evaluation_lines(evaluation, misses))
    )
