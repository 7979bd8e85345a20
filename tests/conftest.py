import os
import runpy
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from webclass.knowledge import Node, Ontology, load_ontology

pytest_plugins = ["support.services", "support.demo"]

OFFLINE = Path(__file__).parent / "support" / "offline"
runpy.run_path(str(OFFLINE / "sitecustomize.py"))
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(OFFLINE), os.environ.get("PYTHONPATH")]))
for name in list(os.environ):
    if name.startswith(("WEBCLASS_", "SCRAPY_")) or name == "REDIS_URL" or name.lower().endswith("_proxy"):
        del os.environ[name]

settings.register_profile(
    "seeded", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# A failing property prints its arguments field by field, which for the ontology's graph would never end.
Ontology._repr_pretty_ = Node._repr_pretty_ = lambda self, printer, _cycle: printer.text(type(self).__name__)


@pytest.fixture(scope="session")
def ontology():
    return load_ontology([])


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"nothing may skip in CI: {report.longrepr}"
    return report
