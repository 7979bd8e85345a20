"""A name in a traceback or a search of the code means one class."""

import re
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_no_two_classes_share_a_name():
    files = defaultdict(list)
    for path in (each for folder in ("webclass", "spiders", "pipelines") for each in (ROOT / folder).rglob("*.py")):
        for name in re.findall(r"^class _?(\w+)", path.read_text(encoding="utf-8"), re.MULTILINE):
            files[name].append(str(path.relative_to(ROOT)))
    assert files["Ontology"] == [str(Path("webclass/knowledge/model.py"))]
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}
