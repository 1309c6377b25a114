"""``harness cluster``."""

from pathlib import Path
from typing import Annotated

from typer import Option

import harness
from harness.cli import options


def cluster(
    graph: options.GraphFile,
    out: Annotated[Path | None, Option(help="A .tsv, .csv, .gmt or .graphml file. Default: standard output.")] = None,
    method: Annotated[str, Option(help="See: harness list methods.")] = "bp",
    k: Annotated[int | None, Option(help="The number of modules, if you know it.", min=1)] = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    plugins: options.Plugins = None,
    settings: options.Settings = None,
    directed: options.Directed = None,
    weighted: options.Weighted = None,
    columns: options.Columns = None,
    min_score: options.MinScore = None,
    organism: options.Organism = None,
    physical: options.Physical = False,
) -> None:
    """Find the modules of a network."""
    from harness.cli.output import file_or_stdout, tell

    with file_or_stdout(out, ".tsv") as path:
        found = harness.cluster(
            graph, method, k=k, seed=seed, threads=threads, plugins=plugins or (), set=settings, out=path,
            directed=directed, weighted=weighted, columns=columns, min_score=min_score, organism=organism,
            physical=physical,
        )  # fmt: skip
    tell(f"{method}: {len(found):,} module(s) hold {found.assigned:.0%} of {len(found.nodes):,} nodes")
