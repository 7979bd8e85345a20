"""Trains the models of pages and sites that ship in models/, from learn parts only.

python benchmarks/train_models.py [--corpus FOLDER] [--public FOLDER]
"""

import argparse
import json
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import corpus
import lessons
import site_examples
from site_models import fit_site_models

from webclass.analysis import Analyser, Analysis
from webclass.classify.classifier import Classifier
from webclass.classify.model import dump_models
from webclass.knowledge import load_ontology
from webclass.learn.training import LabelledPage, train_shipped
from webclass.reading import Unreadable, read
from webclass.resolve.digest import digest, pointer
from webclass.resolve.identity import identities
from webclass.sites.decisions import Decisions
from webclass.values.findings import Findings

MODELS = Path(__file__).resolve().parents[1] / "models"
ONLY_FOR_PAGE_MODELS = ("corpus, disguised", "corpus, transplanted")


@dataclass
class Material:
    lessons: list  # for the models of single pages
    digests: list  # of the corpus, each by page models that have not seen its site
    examples: list  # for the models of sites


def material(folder, public, rules, before_fold=lambda fold: None):
    """The models of sites learn from what the page models say of sites that they have not seen, as in a crawl."""
    ontology, pages, taught = rules.ontology, [], []
    for page in lessons.all_pages(folder, public):
        with suppress(Unreadable):
            findings = Findings(read(page.raw), ontology)
            profile = rules.profile(findings)
            pages.append((page, profile))
            if page.label:
                label = lessons.with_class(page.label, profile, rules)
                taught += [(page.fold, LabelledPage(profile, label, page.source == "invented"))] * page.repeats
    for source, count in Counter(page.source for page, _ in pages).items():
        print(f"{source}: {count} pages of {len({page.site for page, _ in pages if page.source == source})} hosts")
    digests = []
    for fold in range(lessons.FOLDS):
        before_fold(fold)
        analyser = Analyser(ontology)
        analyser.classifier = Classifier(
            ontology, shipped=train_shipped([each for at, each in taught if at != fold], rules)
        )
        for page, profile in pages:
            if page.fold == fold and page.source not in ONLY_FOR_PAGE_MODELS:
                digests.append((page, _digest(page.raw, profile, analyser)))
    pointers = [pointer(url, target) for url, target in corpus.redirects(folder / "learn.warc.gz")]
    with_sites = {name for name, identity in identities(ontology).items() if identity.has_site}
    examples = site_examples.examples(
        [(page, each.profile) for page, each in digests],
        [each.profile for each in pointers],
        Decisions(with_sites, (), {}),
    )
    whole = [each for page, each in digests if page.row]
    return Material([each for _, each in taught], whole + pointers, list(examples))


def _digest(raw, profile, analyser):
    page = Analysis(raw, verdict=analyser.classifier.judge(profile))
    for stage in (analyser.read, analyser.find, analyser.extract):
        stage(page)
    return digest(page, analyser.ontology)


def dump_site_models(models):
    """JSON with a weight or a tree a line."""
    text = json.dumps({name: model.stored for name, model in models.items()}, separators=(",", ":"))
    return text.replace("]],[[", "]],\n[[").replace(',"', ',\n"') + "\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=corpus.SHARED / "corpus")
    parser.add_argument("--public", type=Path, help="the default is the folder public beside the corpus")
    args = parser.parse_args()
    rules = Classifier(load_ontology([]), shipped={})
    found = material(args.corpus, args.public or args.corpus.parent / "public", rules)
    (MODELS / "recognition.json").write_bytes(dump_models(train_shipped(found.lessons, rules)))
    (MODELS / "sites.json").write_text(dump_site_models(fit_site_models(found.examples)), encoding="utf-8")


if __name__ == "__main__":
    main()
