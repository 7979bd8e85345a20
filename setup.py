"""Maps the four folders beside webclass/ into the package, so that one name is installed."""

from setuptools import find_packages, setup

BESIDE = ["spiders", "pipelines", "ontology", "models"]
DATA = "ttl json npz tsv gz dict md txt html css js svg lua toml yaml tmpl typed".split()

setup(
    packages=[*find_packages(include=["webclass", "webclass.*"]), *(f"webclass.{name}" for name in BESIDE)],
    package_dir={"webclass": "webclass", **{f"webclass.{name}": name for name in BESIDE}},
    include_package_data=False,
    package_data={"": [f"**/*.{suffix}" for suffix in DATA]},
)
