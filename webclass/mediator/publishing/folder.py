"""Puts a publication's files in a folder without replacing any that the user wrote or edited."""

import hashlib
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

import orjson

from webclass.errors import UserError

MANIFEST = ".webclass-files.json"  # by file name, the checksums of what was written there
MARK = b'<meta name="generator" content="webclass">'


def install(drafts: Sequence[Path], folder: Path, replaceable: Collection[str]) -> list[str]:
    """Moves the drafts into the folder, and returns the names of the `replaceable` files that the user's own replace.

    If any other file is the user's, it raises UserError and changes nothing.
    """
    written = _written(folder, [draft.name for draft in drafts])
    new = {draft.name: _checksum(draft) for draft in drafts}
    present = {name: _checksum(folder / name) for name in new if (folder / name).exists()}
    kept = [name for name in present if present[name] not in (new[name], *written.get(name, ()))]
    if lost := [name for name in kept if name not in replaceable]:
        raise UserError(
            f"{folder / lost[0]} is not as `webclass publish` wrote it, and would be lost:"
            " move it away, or choose another folder"
        )
    # The manifest goes first and knows both versions, so that an interrupted run leaves no file unrecognised.
    manifest = drafts[0].with_name(MANIFEST)
    known = {name: sorted({new[name], present.get(name, new[name])}) for name in new if name not in kept}
    manifest.write_bytes(orjson.dumps(known, option=orjson.OPT_INDENT_2))
    for draft in (manifest, *drafts):
        if draft.name not in kept:
            draft.replace(folder / draft.name)
    return kept


def _written(folder: Path, names: Collection[str]) -> dict[str, list[str]]:
    """The checksums of the files that `publish` wrote. With no manifest, those are the files no newer than site.js."""
    with suppress(FileNotFoundError, orjson.JSONDecodeError):
        return orjson.loads((folder / MANIFEST).read_bytes())
    with suppress(FileNotFoundError):
        if MARK in (folder / "index.html").read_bytes():
            last = (folder / "site.js").stat().st_mtime_ns
            files = (file for file in map(folder.joinpath, names) if file.exists())
            return {file.name: [_checksum(file)] for file in files if file.stat().st_mtime_ns <= last}
    return {}


def _checksum(file: Path) -> str:
    """The file's SHA-256 with its line ends normalised, since Git may convert them."""
    return hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
