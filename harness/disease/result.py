"""What the pipeline found, as tables and as files."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas

from harness.core.modules import Modules
from harness.core.types import Floats
from harness.disease.integration import Integrated
from harness.disease.steps import Step
from harness.formats.graphml import write_graphml
from harness.formats.tables import write_table

_TABLES = ("modules", "members", "egenes", "snps", "enrichment")
FILES = (*(f"{name}.tsv" for name in (*_TABLES, "steps", "network")), "network.graphml", "report.html")


@dataclass(frozen=True, eq=False, repr=False)
class DiseaseModules:
    """``modules``, ``members``, ``egenes``, ``snps`` and ``enrichment`` are the tables of the files of those names.

    ``found`` holds the same modules over the nodes that were clustered, and ``dendrogram`` joins them by eigen-feature,
    in SciPy's form. ``run`` has the method, its setting, the seed and the thresholds.
    """

    modules: pandas.DataFrame
    members: pandas.DataFrame
    egenes: pandas.DataFrame
    snps: pandas.DataFrame
    enrichment: pandas.DataFrame
    found: Modules
    dendrogram: Floats | None
    integrated: Integrated
    symbols: Mapping[str, str]
    steps: list[Step]
    run: Mapping[str, Any]
    notes: Sequence[str] = ()

    @property
    def verdict(self) -> str:
        """The result in a sentence or two."""
        count, hits, level = len(self.modules), int(self.modules.significant.sum()), self.run["fdr"]
        if not count:
            return "No module holds an eGene, so there is no candidate to test."
        of = f"{count:,} candidate module{'s' * (count > 1)}"
        if hits:
            return f"{hits:,} of {of} {'are' if hits > 1 else 'is'} significant at FDR {level:g}."
        return (
            f"No module is significant at FDR {level:g}: none is reached by more loci than random genes would explain. "
            f"The ranking of the {of} gives leads, not findings."
        )

    def __repr__(self) -> str:
        return f"DiseaseModules({self.verdict})"


def members_table(disease: Integrated, found: Modules, symbol: Callable[[str], str]) -> pandas.DataFrame:
    """A row per membership, by module."""
    rows = [
        (node, name, disease.kind(node), symbol(node), disease.locus_of.get(node, ""))
        for name, nodes in zip(found.names, found.sets(), strict=True)
        for node in map(str, nodes)
    ]
    return pandas.DataFrame(rows, columns=["node", "module", "kind", "symbol", "locus"])


def egenes_table(disease: Integrated, symbol: Callable[[str], str]) -> pandas.DataFrame:
    """A row per eGene, in the form that ``--genes`` reads."""
    inside = disease.interactome.positions
    rows = [(gene, locus, symbol(gene), gene in inside) for gene, locus in disease.locus_of.items()]
    return pandas.DataFrame(rows, columns=["gene", "locus", "symbol", "in_interactome"])


def snps_table(disease: Integrated, strength: Mapping[str, float]) -> pandas.DataFrame:
    """A row per index SNP, strongest first."""
    genes: dict[str, list[str]] = {snp: [] for snp in strength}
    for snp, gene in disease.links if strength else ():
        genes[snp if snp in genes else snp.removeprefix("locus:")].append(gene)
    rows = [(snp, strength[snp], len(own), disease.locus_of[own[0]] if own else "") for snp, own in genes.items()]
    return pandas.DataFrame(rows, columns=["snp", "neg_log10_p", "egenes", "locus"])


def write_tables(result: DiseaseModules, folder: Path) -> None:
    """Every file but the report. A table with no rows is still written, so that none is left from an earlier run."""
    for name in _TABLES:
        write_frame(getattr(result, name), folder / f"{name}.tsv")
    write_frame(pandas.DataFrame(result.steps), folder / "steps.tsv")

    disease, network = result.integrated, result.integrated.network
    sources, targets, weights = network.edges()
    ends = ([network.nodes[i] for i in positions.tolist()] for positions in (sources, targets))
    header = ["source", "target", "weight"][: 2 + network.weighted]
    write_table(folder / "network.tsv", header, zip(*ends, *[weights.tolist()] * network.weighted, strict=True))

    # A node of several modules is shown in its best, which comes first.
    module = result.members.drop_duplicates("node").set_index("node").module.to_dict()
    significant = set(result.modules.module[result.modules.significant])
    columns: dict[str, list[Any]] = {
        "symbol": [result.symbols[node] for node in network.nodes],
        "kind": list(map(disease.kind, network.nodes)),
        "locus": [disease.locus_of.get(node, "") for node in network.nodes],
        "module": [module.get(node, "") for node in network.nodes],
        "significant": [module.get(node) in significant for node in network.nodes],
    }
    write_graphml(network, folder / "network.graphml", columns)


def write_frame(frame: pandas.DataFrame, path: Path) -> None:
    """A table whose truth values are spelled true and false."""
    words = {name: frame[name].map({True: "true", False: "false"}) for name in frame.select_dtypes(bool)}
    write_table(path, list(frame.columns), frame.assign(**words).itertuples(index=False))
