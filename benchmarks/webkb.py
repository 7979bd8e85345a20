"""WebKB as user-defined classes, leaving one university out, through the user's own commands.

For each university: crawl the others, label them and train; then crawl it, and compare the exported pages with its
labels. A page counts as "other" unless it is the content page of one of the four classes.

python benchmarks/webkb.py [--public FOLDER] [UNIVERSITY…]
"""

import argparse
import csv
import statistics
import tempfile
from pathlib import Path

import corpus
from commands import Workspace
from warcio import ArchiveIterator, WARCWriter

from webclass.learn.metrics import macro_f1, scores_of

ONTOLOGY = Path(__file__).resolve().with_name("webkb.ttl")
UNIVERSITIES = ("cornell", "texas", "washington", "wisconsin")
CLASSES = {
    "faculty": "faculty",
    "student": "student",
    "course": "course",
    "project": "research_project",
    "other": "junk",
}


def crawl(workspace, archive, rows):
    """Crawls an archive that holds only the pages of these labels."""
    wanted, part = {row["url"] for row in rows}, workspace.folder / f"{len(rows)}.warc"
    with archive.open("rb") as whole, part.open("wb") as out:
        writer = WARCWriter(out, gzip=False)
        for record in ArchiveIterator(whole):
            if record.rec_type == "response" and record.rec_headers["WARC-Target-URI"] in wanted:
                writer.write_record(record)
    workspace.run("crawl", "faculty", "--archive", part)


def labelled(public):
    return [row for row in corpus.labels(public / "webkb.labels.jsonl") if row["label"] in CLASSES]


def teach(workspace, public, rows):
    crawl(workspace, public / "webkb.warc.gz", rows)
    with (workspace.folder / "labels.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("url", "class"), *((row["url"], CLASSES[row["label"]]) for row in rows)])
    workspace.run("label", "--from", "labels.csv")
    workspace.run("train")


def held_out(university, public, workspace):
    teach(workspace, public, [row for row in labelled(public) if row["university"] != university])
    test = [row for row in labelled(public) if row["university"] == university]
    crawl(workspace, public / "webkb.warc.gz", test)
    found = {row["url"]: row["class"] for row in workspace.rows("pages") if row["kind"] == "content"}
    names = {name: label for label, name in CLASSES.items()}
    return [(row["label"], names.get(found.get(row["url"]), "other")) for row in test]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("universities", nargs="*", default=UNIVERSITIES)
    parser.add_argument("--public", type=Path, default=corpus.SHARED / "public")
    parser.add_argument("--save", type=Path, metavar="FOLDER", help="keep each fold's models, as UNIVERSITY.json")
    args = parser.parse_args()
    scores = []
    for university in args.universities:
        with tempfile.TemporaryDirectory() as folder:
            workspace = Workspace(folder, ONTOLOGY)
            answers = held_out(university, args.public, workspace)
            if args.save:
                workspace.run("train", "--save", args.save.resolve() / f"{university}.json")
        scores.append(macro_f1(answers))
        each = ", ".join(f"{label} {own.f1:.2f}" for label, own in scores_of(answers).items() if label in CLASSES)
        print(f"{university:<11} macro-F1 {macro_f1(answers):.3f}  ({each})", flush=True)
    print(f"{'mean':<11} macro-F1 {statistics.mean(scores):.3f}")


if __name__ == "__main__":
    main()
