"""Finished jobs, one file each. Writes are atomic, so runs may share the cache and a kill leaves it sound."""

from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

from harness.bench.outcome import Outcome
from harness.core.files import cache_folder
from harness.core.notes import note


class JobCache:
    def __init__(self) -> None:
        self._folder, self._writable = cache_folder() / "jobs", True

    def get(self, key: str) -> Outcome | None:
        with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile):  # A damaged entry is a missing one.
            return Outcome.read(self._path(key))
        return None

    def put(self, key: str, outcome: Outcome) -> None:
        if outcome.reusable and self._writable:
            try:
                outcome.write(self._path(key))
            except OSError as error:
                self._writable = False
                note(f"jobs are not being cached ({error}). Set HARNESS_CACHE to a folder that can be written.")

    def _path(self, key: str) -> Path:
        return self._folder / key[:2] / f"{key}.npz"
