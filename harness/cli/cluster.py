"""``harness cluster``."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

import harness
from harness.cli import options
from harness.core.parameters import forwards


@forwards(options.on_a_network)
def cluster(
    graph: options.GraphFile,
    out: Annotated[Path | None, Option(help="A .tsv, .csv, .gmt or .graphml file. Default: standard output.")] = None,
    method: Annotated[str, Option(help="See: harness list methods.")] = "bp",
    k: Annotated[int | None, Option(help="The number of modules, if you know it.", min=1)] = None,
    **shared: Any,
) -> None:
    """Find the modules of a network."""
    from harness.cli.output import file_or_stdout, tell

    with file_or_stdout(out, ".tsv") as path:
        found = harness.cluster(graph, method, k=k, out=path, **shared)
    tell(f"{method}: {len(found):,} module(s) hold {found.assigned:.0%} of {len(found.nodes):,} nodes")
