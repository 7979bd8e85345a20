"""Scores extraction alone on the learn part: each page's class and entity come from the labels.

python benchmarks/values.py cfp [--misses] [--only deadline]
"""

import argparse
import dataclasses
import time

import corpus

from webclass.extract.claims import extract
from webclass.knowledge import load_ontology
from webclass.reading import Unreadable, read
from webclass.resolve.settling.settle import Authority, Source, settle
from webclass.values.findings import Findings


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("--corpus", default=corpus.SHARED / "corpus")
    parser.add_argument("--misses", action="store_true")
    parser.add_argument("--only", nargs="+", help="attributes to extract")
    args = parser.parse_args()
    ontology, score = load_ontology([]), corpus.scorer(args.corpus)
    page_class = ontology.classes[args.name]
    if args.only:
        page_class = dataclasses.replace(page_class, attributes={key: page_class.attributes[key] for key in args.only})
    pages, labels = corpus.pages(f"{args.corpus}/learn.warc.gz"), corpus.labels(f"{args.corpus}/learn.labels.jsonl")
    rows, spent, count = [], 0.0, 0
    for main_page in (label for label in labels if label.get("top") == args.name and label["kind"] == "content"):
        sources = []
        for label in (each for each in labels if main_page["url"] in (each["url"], each.get("of"))):
            try:
                findings = Findings(read(pages[label["url"]]), ontology)
            except Unreadable:
                continue
            started = time.process_time()
            claims = extract(findings, page_class)
            spent, count = spent + time.process_time() - started, count + 1
            sources.append(
                Source(label["url"], Authority.CONTENT if label is main_page else Authority.AUXILIARY, claims)
            )
        row = {"url": main_page["url"], "class": main_page["class"][0]}
        for key, claims in settle(page_class, sources).items():
            row[key] = [claim.value for claim in claims] if page_class.attributes[key].many else claims[0].value
        rows.append(row)

    def miss(_, key, *parts):
        if args.misses and not corpus.is_kept_aside(parts[0]) and (not args.only or key in args.only):
            print(key, *(str(part)[:300] for part in parts), sep=" | ")

    report = score.score_class(args.name, labels, rows, miss)
    for key, rates in {"all values": report["values"], **report["attributes"]}.items():
        print(f"{key:<22} P {rates['precision']:.3f}  R {rates['recall']:.3f}  F1 {rates['f1']:.3f}  n {rates['n']}")
    print(f"extraction: {1000 * spent / count:.2f} ms of CPU a page")


if __name__ == "__main__":
    main()
