"""Trains the models that ship in models/, from learn parts only.

python benchmarks/train_models.py [--corpus FOLDER] [--public FOLDER]
"""

import argparse
from pathlib import Path

import corpus
import lessons

from webclass.classify.classifier import Classifier
from webclass.classify.model import dump_models
from webclass.knowledge import load_ontology
from webclass.learn.training import train_shipped

MODELS = Path(__file__).resolve().parents[1] / "models"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=corpus.SHARED / "corpus")
    parser.add_argument("--public", type=Path, help="the default is the folder public beside the corpus")
    args = parser.parse_args()
    rules, taught = Classifier(load_ontology([]), shipped={}), []
    for name, found in lessons.lesson_sets(args.corpus, args.public or args.corpus.parent / "public", rules).items():
        print(f"{name}: {len(found)} pages of {len({lesson.site for lesson in found})} hosts")
        taught += found
    (MODELS / "recognition.json").write_bytes(dump_models(train_shipped(taught, rules)))


if __name__ == "__main__":
    main()
