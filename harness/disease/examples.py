"""The inputs of Wang et al. (2020), fetched from their repository on first use."""

from pathlib import Path

from harness.core.errors import unknown
from harness.formats.downloads import download

EXAMPLES = {"parkinson": "PD", "alzheimer": "AD"}


def example_files(name: str) -> tuple[Path, Path, Path]:
    """The brain interactome, the proxy–index table and the significant brain eQTLs of a disease."""
    if (disease := EXAMPLES.get(name.lower())) is None:
        raise unknown("example", name, list(EXAMPLES))
    # The two diseases' interactomes are the same file.
    paths = ("PD/gene.edgelist", f"{disease}/diseaseSNP", f"{disease}/eqtl.edgelist")
    network, snps, eqtl = (download(f"n2vhc/{path}") for path in paths)
    return network, snps, eqtl
