"""``harness.compare``: what two diseases' modules share."""

from pathlib import Path

import pandas

from harness.core.types import FilePath
from harness.disease.overlap import overlaps, read_result
from harness.disease.result import DiseaseModules, write_frame


def compare(
    a: DiseaseModules | FilePath, b: DiseaseModules | FilePath, *, out: FilePath | None = None
) -> pandas.DataFrame:
    """The overlap and Jaccard index of each pair of modules that share a gene, most alike first.

    Each disease is a result of ``harness.modules``, or the folder that it wrote. With ``out``, the table is written.
    """
    one, other = ((x.modules, x.members) if isinstance(x, DiseaseModules) else read_result(x) for x in (a, b))
    table = overlaps(one, other)
    if out is not None:
        write_frame(table, Path(out))
    return table
