"""A class that has only its names, on whole sites: after a crawl from each list page, and after one labelled page.

python benchmarks/own_sites.py [SITE...] [--sites FOLDER]

FOLDER has a folder for each class, with an archive and labels for each site. The example's own values are not scored.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import mean

import corpus
from commands import Workspace


def try_site(path, score):
    """Rows F1, values F1 and values precision: from names, then from one example."""
    name, labels = path.parent.name, corpus.labels(path)
    archive = path.with_name(path.name.replace("labels.jsonl", "warc.gz")).resolve()
    seed = next(page["url"] for page in labels if page.get("seed"))
    example = next(page for page in labels if page.get("values"))
    with tempfile.TemporaryDirectory() as folder:
        user = Workspace(folder)

        def crawl():
            user.run("crawl", name, "--archive", archive, "--seeds", seed)
            report = score.score_class(name, labels, user.rows(name), lambda *_: None)
            return report["entities"]["f1"], report["values"]["f1"], report["values"]["precision"]

        user.run("new", name, *(f"--attribute={key}{':date' * key.endswith('date')}" for key in example["values"]))
        from_names = crawl()
        values = {key: next(filter(None, score.choices(each)), None) for key, each in example.pop("values").items()}
        user.run("label", example["url"], name, *(f"--value={key}={each}" for key, each in values.items() if each))
        return *from_names, *crawl()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SITE")
    parser.add_argument("--sites", type=Path, default=corpus.SHARED / "own")
    args = parser.parse_args()
    score, results = corpus.scorer(corpus.SHARED / "corpus"), []
    print(f"{'':<24}names: rows, values, precision; example: the same")
    for path in sorted(args.sites.glob("*/*.labels.jsonl")):
        if (site := path.name.partition(".")[0]) in (args.names or [site]):
            results.append(try_site(path, score))
            print(f"{site:<24}", *(f"{each:.3f}" for each in results[-1]), flush=True)
    print(f"{'mean':<24}", *(f"{mean(each):.3f}" for each in zip(*results, strict=True)))


if __name__ == "__main__":
    main()
