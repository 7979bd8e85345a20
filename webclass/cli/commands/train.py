"""webclass train"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from webclass.cli.database import opened
from webclass.cli.options import (
    NewFile,
)
from webclass.cli.output import say
from webclass.errors import UserError

if TYPE_CHECKING:
    from webclass.store import Database

FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("train")
@click.option("--propose", type=NewFile(), help="Write the proposed rules and queries to this new file.")
@click.option("--force", is_flag=True, help="Use the new models even if they score worse.")
@click.option("--save", type=FILE, help="Do not train: write the models in use to a JSON file, to share them.")
@click.option("--load", type=FILE, help="Do not train: use the models of a file that --save wrote.")
@click.option("--forget", is_flag=True, help="Do not train: drop the trained models. The labels stay.")
def command(propose: Path | None, force: bool, save: Path | None, load: Path | None, forget: bool) -> None:
    """Train models on your labels, and propose rules and queries.

    The new models are judged on sites that they have not seen, and replace the old ones unless they score worse.
    They are kept in the database, so every crawl and worker that starts afterwards uses them.

    \b
    Examples:
      webclass train
      webclass train --propose proposed.ttl
      webclass train --save recipes.json
    """
    from webclass.learn.model_files import load_models, save_models
    from webclass.store.curation.teaching import forget_training

    if sum(map(bool, (propose or force, save, load, forget))) > 1:
        raise UserError("--save, --load and --forget each go alone")
    with opened(create=bool(load)) as database:
        if save:
            click.echo(f"Saved the models of {', '.join(save_models(database, save))} in {save}.")
        elif load:
            click.echo(f"Crawls use these models from their next start: {', '.join(load_models(database, load))}.")
        elif forget:
            with database.write() as connection:
                click.echo("The trained models are dropped." if forget_training(connection) else "Nothing is trained.")
        else:
            _train(database, force, propose)


def _train(database: Database, force: bool, file: Path | None) -> None:
    from webclass.classify.classifier import Classifier
    from webclass.cli.evaluations import cautions, extent
    from webclass.learn.proposals import propose
    from webclass.learn.user_models import train

    training = train(database, force)
    evaluation, old = training.evaluation, "your old models" if training.had_models else "the rules and built-in models"
    contrast = f", and {len(training.contrast)} stored pages for contrast" if training.contrast else ""
    say(f"Trained on {extent(evaluation.dataset)}{contrast}.")
    say(f"Macro-F1 {training.new_score:.3f} in {evaluation.method}, against {training.old_score:.3f} for {old}.")
    if len({labelled for labelled, _ in evaluation.classes}) < 2 and not training.contrast:
        say("The labels show one class only, so it cannot be told from anything: label some other pages too.")
    elif training.kept:
        say("Crawls use the new models from their next start; `webclass reanalyse` applies them to stored pages.")
    else:
        say(f"That is worse, so {old} stay in use; --force overrides.")
    for name, scores in training.rankers.items():
        if scores.after is None:
            outcome = "too few sites to learn from"
        else:
            outcome = f"{scores.after.f1:.3f} with a ranker, which is {'kept' if scores.model else 'not kept'}"
        say(f"{name.capitalize()}: F1 {scores.before.f1:.3f}; {outcome}.")
    say(*cautions(evaluation))
    turtle = propose([*evaluation.dataset.pages, *training.contrast], Classifier(database.ontology))
    if not turtle:
        click.echo("No rule is proposed: no word tells the classes apart on three sites or more.")
    elif file:
        file.write_text(turtle, encoding="utf-8")
        click.echo(f"Proposed rules and queries are in {file}.")
    else:
        click.echo(f"\n{turtle}", nl=False)
