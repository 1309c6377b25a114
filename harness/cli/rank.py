"""``harness rank``."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from harness.cli import options
from harness.core.parameters import forwards


@forwards(options.on_a_network)
def rank(
    graph: options.GraphFile,
    genes: Annotated[Path, Option(help="The known genes: a symbol or id per line, or a table with a gene column.")],
    out: Annotated[Path | None, Option(help="A .tsv or .csv file. Default: standard output.")] = None,
    method: Annotated[str, Option(help="A ranker. See: harness list methods.")] = "proximity-blend",
    aliases: Annotated[
        list[Path] | None,
        Option(help="NCBI's gene_info, STRING's protein.info or any two columns of ids. May be repeated."),
    ] = None,
    explain: Annotated[int, Option(help="Name the known genes behind this many top candidates.", min=0)] = 100,
    **shared: Any,
) -> None:
    """Rank candidate genes, given the known genes of a disease."""
    from harness.api.rank import rank_genes
    from harness.cli.output import file_or_stdout, tell

    with file_or_stdout(out, ".tsv") as path:
        ranked, _ = rank_genes(graph, genes, method, aliases=aliases or (), explain=explain, out=path, **shared)
    tell(f"{method}: {len(ranked['gene']):,} candidate(s) ranked")
