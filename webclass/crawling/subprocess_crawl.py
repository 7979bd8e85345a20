"""Runs a crawl in a process of its own, since Twisted's reactor starts only once and not inside a running loop."""

import os
import pickle
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from webclass.errors import UserError

Totals = tuple[int, dict[str, int], str]  # the pages fetched, each class's rows and the summary


def run_crawl(classes: Sequence[str], settings: Mapping[str, Any], workers: int) -> Totals:
    """Passes the crawl's log on to sys.stderr, and raises its error. An interruption stops the crawl too."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "crawl.pickle")
        try:
            file.write_bytes(pickle.dumps((classes, settings, workers)))
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise UserError(f"the settings cannot be passed to the crawl's process: {error}") from None
        # The child imports what this program can, such as a pipeline of the user's.
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONIOENCODING": "utf-8"}
        command = [sys.executable, "-m", __name__, str(file)]
        options: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        with subprocess.Popen(command, env=environment, encoding="utf-8", errors="replace", **options) as child:
            try:
                sys.stderr.writelines(child.stderr or ())
            except BaseException:
                child.terminate()
                child.communicate()
                raise
        if child.returncode:
            raise UserError(f"the crawl's process ended with the code {child.returncode}")
        result = pickle.loads(file.read_bytes())
    if isinstance(result, Exception):
        raise result
    return result


def _crawl(file: Path) -> Totals | Exception:
    from webclass.crawling.worker.garbage import collect_seldom

    collect_seldom()
    from webclass.crawling.launch import crawl
    from webclass.store.entities.entities import counts

    try:
        try:
            order = pickle.loads(file.read_bytes())
        except AttributeError as error:
            raise UserError(f"a class in the settings must be in a module that can be imported: {error}") from None
        report = crawl(*order)
    except (UserError, OSError) as error:
        return error
    with report.database.read() as connection:
        rows = {name: sum(each) for name, each in counts(connection).items()}
    return report.problem or (report.run.counts["pages"], rows, "\n".join(report.summary()))


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(pickle.dumps(_crawl(Path(sys.argv[1]))))
