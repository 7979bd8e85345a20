"""Writing a file so that a reader, or a crash, never meets half of it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write to. If the block succeeds, that file replaces `path` and keeps its permissions."""
    with TemporaryDirectory(dir=path.parent, prefix=".") as folder:
        yield (draft := Path(folder, path.name))
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
