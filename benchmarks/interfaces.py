"""Scores the matching of fields between two sites' forms.

python benchmarks/interfaces.py [other|search]

The matchers are tuned on the `other` pairs alone.
"""

import argparse
import gzip
import json
from pathlib import Path

from corpus import SHARED

from webclass.forms.matching import FieldMatcher
from webclass.forms.model import FormField, Option
from webclass.forms.profiles import profiler_of
from webclass.knowledge import load_ontology


def fields(form):
    return [
        FormField(
            each["name"], each["type"], each["label"], tuple(Option(o["value"], o["text"]) for o in each["options"])
        )
        for each in form["fields"]
    ]


def matched(pair, profiler):
    left, right = ([profiler.of_fields(fields(form)) for form in pair[side]["forms"]] for side in "ab")
    matches = FieldMatcher(left + right, profiler.opposed).match(
        *([each for form in side for each in form] for side in (left, right))
    )
    return {(match.left, match.right) for match in matches}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["other", "search"], nargs="?", default="other")
    parser.add_argument("--public", type=Path, default=SHARED / "public")
    options = parser.parse_args()
    profiler = profiler_of(load_ontology([]))
    with gzip.open(options.public / "interfaces.jsonl.gz") as lines:
        pairs = [pair for pair in map(json.loads, lines) if bool(pair["search"]) == (options.part == "search")]
    right = found = true = 0
    for pair in pairs:
        matches, truth = matched(pair, profiler), set(map(tuple, pair["matches"]))
        right, found, true = right + len(matches & truth), found + len(matches), true + len(truth)
    print(f"{options.part}: {len(pairs)} pairs, {true} matches")
    print(f"precision {right / found:.3f}  recall {right / true:.3f}  F1 {2 * right / (found + true):.3f}")


if __name__ == "__main__":
    main()
