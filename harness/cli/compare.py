"""``harness compare``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import harness


def compare(
    a: Annotated[Path, Argument(metavar="DIR", help="A folder that harness modules wrote.")],
    b: Annotated[Path, Argument(metavar="DIR", help="Another.")],
    out: Annotated[Path | None, Option(help="A .tsv or .csv file. Default: standard output.")] = None,
) -> None:
    """Give the overlap and Jaccard index of two diseases' modules."""
    from harness.cli.output import file_or_stdout, tell

    with file_or_stdout(out, ".tsv") as path:
        table = harness.compare(a, b, out=path)
    tell(f"{len(table):,} pair(s) of modules share a gene")
