"""Measures the built-in classes.

python benchmarks/accuracy.py                    all of the below, on the learn and check parts
python benchmarks/accuracy.py learn [--misses]   crawl a part's archive, export, score
python benchmarks/accuracy.py cross-validation   the learn part, each site judged by models that have not seen it
python benchmarks/accuracy.py false-alarms       general web pages that a crawl gives a class
"""

import argparse
import copy
import json
import tempfile
from collections import defaultdict
from pathlib import Path

import corpus
import lessons
import train_models
import value_rankers
from commands import Workspace
from labelled_entities import entities_of
from site_models import fit_site_models

from webclass.classify.classifier import Classifier
from webclass.knowledge import load_ontology
from webclass.resolve.memory import resolve_all
from webclass.sites.decisions import shipped_site_models
from webclass.urls import site_of
from webclass.values.weights import shipped_weights


def report(args, part, exports):
    score = corpus.scorer(args.corpus)

    def miss(*parts):
        if args.misses and part != "check" and not corpus.is_kept_aside(parts[2]):  # those are only ever scored
            print(*(str(each)[:200] for each in parts), sep=" | ")

    print(*score.table(score.score(corpus.labels(args.corpus / f"{part}.labels.jsonl"), exports, miss)), sep="\n")


def crawl_part(args, part, folder):
    workspace = Workspace(folder)
    workspace.run("crawl", "--archive", args.corpus / f"{part}.warc.gz")
    for name in ("pages", *corpus.scorer(args.corpus).CLASSES):
        (folder / f"{name}.jsonl").write_text(workspace.run("export", name, "--format", "jsonl"), encoding="utf-8")
    report(args, part, folder)


def cross_validation(args, _, folder):
    """The models of pages, sites and values are all fitted anew without each fold's sites."""
    ontology, score, value_weights = load_ontology([]), corpus.scorer(args.corpus), {}
    entities = [each for name in ontology.classes for each in entities_of(args.corpus, ontology, name)]

    def train_values(fold):
        value_rankers.train([each for each in entities if each.invented or lessons.fold_of(each.site) != fold], score)
        value_weights[fold] = copy.deepcopy(shipped_weights())

    found = train_models.material(args.corpus, args.public, Classifier(ontology, shipped={}), train_values)
    exports = defaultdict(list)
    for fold in range(lessons.FOLDS):
        shipped_weights().update(value_weights[fold])
        examples = [each for each in found.examples if lessons.fold_of(each.site) != fold]
        shipped_site_models().update(fit_site_models(examples))
        held = [each for each in found.digests if lessons.fold_of(site_of(each.profile.url)) == fold]
        resolution = resolve_all(held, ontology)
        exports["pages"] += resolution.pages()
        for name in ontology.classes:
            exports[name] += resolution.entities(name)
    for name, rows in exports.items():
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    report(args, "learn", folder)
    print("\nOnly the hosts kept aside, whose misses are never shown:")
    aside = [row for row in corpus.labels(args.corpus / "learn.labels.jsonl") if corpus.is_kept_aside(row["url"])]
    print(*score.table(score.score(aside, folder)), sep="\n")
    print("\nThe invented sites:")
    print(*score.table(score.score([page.row for page in lessons.invented_pages()], folder)), sep="\n")


def false_alarms(args, _, folder):
    workspace = Workspace(folder)
    workspace.run("crawl", "--archive", args.public / "general.warc.gz")
    accepted = {row["url"] for row in workspace.rows("pages") if row["class"]}
    labels = corpus.labels(args.public / "general.labels.jsonl")
    for part in ("learn", "check"):
        alarms = [row["url"] in accepted for row in labels if row["part"] == part]
        print(f"{part}: {sum(alarms)} of {len(alarms)} pages, {sum(alarms) / len(alarms):.1%}")


MEASURES = {
    "learn": crawl_part,
    "cross-validation": cross_validation,
    "check": crawl_part,
    "false-alarms": false_alarms,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", nargs="?", choices=MEASURES)
    parser.add_argument("--corpus", type=lambda text: Path(text).resolve(), default=corpus.SHARED / "corpus")
    parser.add_argument("--public", type=lambda text: Path(text).resolve(), default=corpus.SHARED / "public")
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    for name in [args.measure] if args.measure else MEASURES:
        print(f"\n== {name}")
        with tempfile.TemporaryDirectory() as folder:
            MEASURES[name](args, name, Path(folder))


if __name__ == "__main__":
    main()
