"""Where the cache lives, and writes that never leave half a file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from harness.core.errors import InputError
from harness.core.types import FilePath


def cache_folder() -> Path:
    """``HARNESS_CACHE``, or the user's cache folder."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("HARNESS_CACHE") or user_cache_path("module-harness")).absolute()


@contextmanager
def atomic(path: FilePath) -> Iterator[Path]:
    """A scratch path to write to, with the same ending, which replaces ``path`` when the block ends well."""
    path = Path(path)
    if path.is_dir():
        raise InputError("this is a folder. Name a file to write.", path)
    if path.exists() and not path.is_file():  # A device or a pipe, such as /dev/stdout, must not be replaced.
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid4().hex[:12]}.{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: FilePath, text: str) -> None:
    """Write UTF-8 text with Unix line ends, atomically."""
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


def require_empty(folder: FilePath, overwrite: bool = False) -> Path:
    """The folder for a command's output, refused if it holds files and the user did not ask to overwrite them."""
    folder = Path(folder)
    if folder.is_file():
        raise InputError("this is a file. Name a folder with --out.", folder)
    if not overwrite and folder.is_dir() and any(folder.glob("[!.]*")):
        raise InputError("this folder is not empty. Choose another --out, or pass --overwrite.", folder)
    return folder
