"""``harness embed``."""

from pathlib import Path
from typing import Annotated

from typer import Option

from harness.cli import options


def embed(
    graph: options.GraphFile,
    out: Annotated[Path | None, Option(help="A file in word2vec's text format. Default: standard output.")] = None,
    method: Annotated[str, Option(help="See: harness list embedders.")] = "node2vec",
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
    """Give each node of a network a vector."""
    from harness.api.embed import embed_nodes
    from harness.cli.output import file_or_stdout

    with file_or_stdout(out, ".txt") as path:
        embed_nodes(
            graph, method, seed=seed, threads=threads, plugins=plugins or (), set=settings, out=path,
            directed=directed, weighted=weighted, columns=columns, min_score=min_score, organism=organism,
            physical=physical,
        )  # fmt: skip
