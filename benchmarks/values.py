"""Trains and scores the value ranker on the learn part. Each page's class and entity come from the labels.

python benchmarks/values.py score cfp [--misses] [--only deadline]   cross-validation over sites
python benchmarks/values.py train [CLASS…]                           writes models/values.json

With --cache FOLDER the candidates are found once, under the shipped weights, and kept. That is quicker and flatters a
little. Delete the folder's files after a change to a finder.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

import corpus
import value_rankers
from labelled_entities import entities_of
from lessons import FOLDS, fold_of

from webclass.knowledge import load_ontology


def report(name, rows, score, args):
    def miss(_, key, url, *parts):
        if args.misses and key != "subclass" and not corpus.is_kept_aside(url) and (not args.only or key in args.only):
            print(key, url, *(str(part)[:150] for part in parts), sep=" | ")

    entities, rows = zip(*((each, row) for each, row in rows if not each.alteration), strict=True)
    labels = [each.label for each in entities if each.label["kind"] == "content"]
    messages = [each.label for each in entities if each.label["kind"] == "message"]
    aside = [each for each in labels if corpus.is_kept_aside(each["url"])]
    parts = score.score_class(name, labels, rows, miss), score.score_class(name, aside, rows, lambda *_: None)
    print(f"{name:<20}{'all sites: P':>14}{'R':>7}{'F1':>7}{'n':>6}{'kept aside: P':>16}{'R':>7}{'F1':>7}{'n':>6}")
    for key in ("all values", *parts[0]["attributes"]):
        rates = (part["attributes"].get(key, part["values"]) for part in parts)
        cells = (f"{each['precision']:>14.3f}{each['recall']:>7.3f}{each['f1']:>7.3f}{each['n']:>6}" for each in rates)
        print(f"{key:<20}" + "  ".join(cells))
    print(f"{'clean rows':<20}{parts[0]['clean']:>14.3f}{parts[1]['clean']:>36.3f}")
    if messages:
        print(
            "deadlines in messages: P {precision:.3f}, R {recall:.3f}, F1 {f1:.3f}".format(
                **score.score_messages(messages, rows, miss)
            )
        )


def report_altered(rows, score):
    counts = defaultdict(Counter)
    for entity, row in rows:
        if entity.alteration:
            right, given, wanted = score.compare("cfp", "deadline", row.get("deadline"), entity.values["deadline"])
            counts[entity.alteration].update(cases=1, wrong=given > right, missed=wanted > given)
    for alteration, count in counts.items():
        print(f"deadline {alteration:<22}", *(f"{count[each]:>4} {each}" for each in ("cases", "wrong", "missed")))


def cross_validate(entities, score, ontology=None):
    """Each entity of the corpus with its row, by weights that have not seen its site.

    Finders build on each other's scores, so with an ontology they are run again under those weights.
    """
    rows = []
    for fold in range(FOLDS):
        value_rankers.train([each for each in entities if each.invented or fold_of(each.site) != fold], score)
        held = [each for each in entities if not each.invented and fold_of(each.site) == fold]
        rows += [(each, (each.found_again(ontology) if ontology else each).row()) for each in held]
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=("score", "train"))
    parser.add_argument("classes", nargs="*", help="the default is all; classes that share a finder go together")
    parser.add_argument("--corpus", type=Path, default=corpus.SHARED / "corpus")
    parser.add_argument("--cache", type=Path)
    parser.add_argument("--misses", action="store_true")
    parser.add_argument("--only", nargs="+", help="attributes whose misses are shown")
    args = parser.parse_args()
    ontology, score = load_ontology([]), corpus.scorer(args.corpus)
    by_class = {name: entities_of(args.corpus, ontology, name, args.cache) for name in args.classes or ontology.classes}
    entities = [each for some in by_class.values() for each in some]
    if args.job == "train":
        value_rankers.train(entities, score)
        value_rankers.save()
        return
    rows = cross_validate(entities, score, None if args.cache else ontology)
    for name in by_class:
        for source in ("invented sites", "corpus"):
            own = [(each, row) for each, row in rows if (each.page_class.name, each.source) == (name, source)]
            if own:
                print(f"== {source}")
                report(name, own, score, args)
    report_altered(rows, score)


if __name__ == "__main__":
    main()
