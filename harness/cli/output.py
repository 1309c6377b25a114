"""Results go to standard output, and everything else to standard error."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory


def tell(text: str) -> None:
    print(text, file=sys.stderr)


@contextmanager
def file_or_stdout(out: Path | None, suffix: str) -> Iterator[Path]:
    """Where to write a result: ``out``, or else a file that is then shown. What a plugin prints stays out of it."""
    with TemporaryDirectory() as folder:
        scratch = Path(folder, "result" + suffix)
        with redirect_stdout(sys.stderr):
            yield out or scratch
        if out is None:
            with scratch.open(encoding="utf-8") as result:
                shutil.copyfileobj(result, sys.stdout)
