"""``harness new``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from harness.cli.output import tell


def new(
    kind: Annotated[str, Argument(help="method, ranker, embedder or dataset.")],
    name: Annotated[str, Argument(help="The plugin's name, such as my-method.")],
    out: Annotated[Path | None, Option(help="The file, or its folder. Default: NAME.py, here.")] = None,
) -> None:
    """Write a working plugin file to start from."""
    from harness.plugins.scaffold import write_plugin

    path = write_plugin(kind, name, out)
    print(path)
    tell(f"Edit it, then check it with: harness verify {path}")
