"""``harness report``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import harness
from harness.cli import options


def report(
    folders: Annotated[list[Path], Argument(metavar="DIR...", help="Run folders.")],
    out: Annotated[
        Path | None, Option(help="Join the runs in this new folder. Default: rebuild each in place.")
    ] = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Rebuild the tables and the report from stored modules."""
    harness.report(*folders, out=out, overwrite=overwrite, show=True)
