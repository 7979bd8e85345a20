"""Saves trained models to a JSON file and loads them into another database. The file holds no code."""

from pathlib import Path

import numpy as np

from webclass.classify.model import REST, Model, dump_models, parse_models
from webclass.errors import UserError
from webclass.store import Database
from webclass.store.curation.teaching import load_teaching, save_training
from webclass.tabular import read_text


def save_models(database: Database, file: Path) -> list[str]:
    """Writes the user's trained models to the file and returns their names."""
    if not (models := load_teaching(database).models):
        raise UserError("nothing is trained yet: run `webclass train` first")
    file.write_bytes(dump_models(models))
    return list(models)


def load_models(database: Database, file: Path) -> list[str]:
    """Replaces the models in use with the file's and returns their names. Raises UserError for any other file."""
    try:
        models = parse_models(read_text(file))
        whole = bool(models) and all(map(_is_whole, models.values()))
    except (ValueError, TypeError, KeyError, AttributeError):
        whole = False
    if not whole:
        raise UserError(f"{file} is not a file that this version's `webclass train --save` wrote")
    named = models["class"].outcomes if "class" in models else []
    if unknown := sorted(set(named) - {REST, *database.ontology.classes}):
        raise UserError(f"{file} is trained for the class {', '.join(unknown)}: is WEBCLASS_ONTOLOGY set?")
    with database.write() as connection:
        save_training(connection, models, {})
    return list(models)


def _is_whole(model: Model) -> bool:
    stored, count = model.stored, len(model.outcomes)
    words = [row for group in stored["words"].values() for row in group.values()]
    rows = [stored["bias"], *stored["numbers"].values(), *(row[:-1] for row in words)]
    return (
        all(isinstance(outcome, str) for outcome in model.outcomes)
        and all(len(row) == count for row in rows)
        and all(row[-1] > 0 for row in words)
        and bool((abs(np.array([*rows, [stored["trust"]] * count])) < 1e6).all())
    )
