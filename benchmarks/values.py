"""Trains and scores the value ranker on the learn part. Each page's class and entity come from the labels.

python benchmarks/values.py score cfp [--misses] [--only deadline]   cross-validation over sites
python benchmarks/values.py train [CLASS…]                           writes models/values.json

With --cache FOLDER the candidates are found once, under the shipped weights, and kept. That is quicker and flatters a
little. Delete the folder's files after a change to a finder.
"""

import argparse
from pathlib import Path

import corpus
import value_rankers
from labelled_entities import entities_of

from webclass.knowledge import load_ontology
from webclass.learn.fitting import folds

FOLDS = 5


def report(name, entities, rows, score, args):
    def miss(_, key, url, *parts):
        if args.misses and key != "subclass" and not corpus.is_kept_aside(url) and (not args.only or key in args.only):
            print(key, url, *(str(part)[:150] for part in parts), sep=" | ")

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


def cross_validate(entities, score, ontology=None):
    """A row for each entity of the corpus, by weights that have not seen its site.

    Finders build on each other's scores, so with an ontology they are run again under those weights.
    """
    rows, real = [], [each for each in entities if not each.invented]
    for _, held in folds([each.site for each in real], FOLDS):
        unseen = {real[row].site for row in held}
        value_rankers.train([each for each in entities if each.site not in unseen], score)
        rows += [(real[row].found_again(ontology) if ontology else real[row]).row() for row in held]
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
    for name, some in by_class.items():
        report(name, [each for each in some if not each.invented], rows, score, args)


if __name__ == "__main__":
    main()
