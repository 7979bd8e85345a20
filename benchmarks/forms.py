"""Scores the recognition of search forms, and counts the other forms that a crawl would submit.

python benchmarks/forms.py [learn|check] [--misses]
"""

import argparse
from collections import Counter
from pathlib import Path

from corpus import SHARED, labels, pages

from webclass.forms.classifier import form_classifier
from webclass.forms.parsing import read_forms
from webclass.knowledge import load_ontology
from webclass.reading import read

NEVER = {
    "login",
    "registration",
    "password/login recovery",
    "contact/comment",
    "join mailing list",
    "order/add to cart",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["learn", "check"], nargs="?", default="learn")
    parser.add_argument("--public", type=Path, default=SHARED / "public")
    parser.add_argument("--misses", action="store_true", help="print the mistakes of the learn part")
    options = parser.parse_args()
    purposes, archive = form_classifier(load_ontology([])), pages(options.public / "forms.warc.gz")
    counts = Counter()
    for page in labels(options.public / "forms.labels.jsonl"):
        if page["part"] != options.part:
            continue
        tree = read(archive[page["url"]]).tree
        forms = dict(enumerate(read_forms(tree, page["url"]) if tree else []))
        for label in page["forms"]:
            form = _labelled_form(forms, label)
            truth, found = label["type"] == "search", bool(form and purposes.is_search(form))
            safe = found and purposes.is_safe(form)
            counts.update(forms=1, true=truth, found=found, right=truth and found, usable=truth and safe)
            counts.update(
                never=label["type"] in NEVER,
                unasked=safe and label["type"] in NEVER and form.method == "GET",
                if_allowed=safe and label["type"] in NEVER and form.method == "POST",
            )
            if options.misses and options.part == "learn" and truth != found:
                fields = form and [
                    (each.type, each.name, each.label[:25]) for each in form.fields if each.type != "hidden"
                ]
                print(label["type"], form and (form.method, form.action[-70:], form.markup, fields[:8]))
    precision, recall = counts["right"] / counts["found"], counts["right"] / counts["true"]
    print(f"{options.part}: {counts['forms']} forms, {counts['true']} for search, {counts['usable']} of them usable")
    print(f"precision {precision:.3f}  recall {recall:.3f}  F1 {2 * precision * recall / (precision + recall):.3f}")
    print(
        f"of {counts['never']} account, contact, mailing-list and order forms, {counts['unasked']} would be submitted, "
        f"and {counts['if_allowed']} more could be allowed by the user"
    )


def _labelled_form(forms, label):
    """Labels count forms as lxml does, which keeps nested ones; where that differs, the fields' names identify it."""

    def shared(index):
        return len(label["fields"].keys() & {each.name for each in forms[index].fields}), -abs(index - label["index"])

    return forms[max(forms, key=shared)] if forms else None


if __name__ == "__main__":
    main()
