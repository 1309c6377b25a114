"""``harness generate``."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import harness
from harness.cli import options
from harness.cli.output import tell
from harness.core.parameters import forwards


@forwards(options.calling)
def generate(
    name: Annotated[str, Argument(help="lfr, or any dataset of: harness list datasets.")],
    out: Annotated[Path, Option(help="The dataset folder to write.")],
    n: Annotated[int | None, Option(help="Nodes.")] = None,
    k: Annotated[float | None, Option(help="Mean degree; in a directed graph, mean in-degree.")] = None,
    maxk: Annotated[int | None, Option(help="Largest degree.")] = None,
    mu: Annotated[float | None, Option(help="Share of edges between modules. Default: muw.")] = None,
    muw: Annotated[float | None, Option(help="Share of weight between modules; implies --weighted.")] = None,
    t1: Annotated[float | None, Option(help="Exponent of the degrees. Default: 2.")] = None,
    t2: Annotated[float | None, Option(help="Exponent of the module sizes. Default: 1.")] = None,
    beta: Annotated[float | None, Option(help="Strength is degree to this power. Default: 1.5.")] = None,
    minc: Annotated[int | None, Option(help="Smallest module. Default: the smallest degree.")] = None,
    maxc: Annotated[int | None, Option(help="Largest module. Default: the largest degree.")] = None,
    on: Annotated[int | None, Option(help="Nodes in more than one module.")] = None,
    om: Annotated[int | None, Option(help="Modules of each such node.")] = None,
    directed: Annotated[bool, Option("--directed")] = False,
    weighted: Annotated[bool, Option("--weighted")] = False,
    overwrite: options.Overwrite = False,
    **shared: Any,
) -> None:
    """Write a graph with planted modules as a dataset folder."""
    flags = {"n": n, "k": k, "maxk": maxk, "mu": mu, "muw": muw, "t1": t1, "t2": t2, "beta": beta, "minc": minc}
    flags |= {"maxc": maxc, "on": on, "om": om, "directed": directed or None, "weighted": weighted or None}
    given: dict[str, Any] = {flag: value for flag, value in flags.items() if value is not None}
    dataset = harness.generate(name, out=out, overwrite=overwrite, **shared, **given)
    tell(f"{out}: {dataset.graph}, {dataset.truth}")
