"""``harness verify``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import harness


def verify(
    path: Annotated[Path, Argument(help="A plugin file, or a folder of them.")],
    timeout: Annotated[float, Option(metavar="SECONDS", help="The limit for each small graph.", min=0.01)] = 30,
) -> None:
    """Check that plugins meet the contract, on awkward graphs."""
    results = harness.verify(path, timeout=timeout)
    for row in results.itertuples():
        print(
            f"{'ok  ' if row.passed else 'FAIL'}  {row.plugin}: {row.check}"
            + (f"\n      {row.reason}" if row.reason else "")
        )
    print(f"{results.passed.sum()} passed, {(~results.passed).sum()} failed")
    raise Exit(int(not results.passed.all()))
