"""``harness run``."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

import harness
from harness.cli import options
from harness.core.parameters import forwards


@forwards(options.reading)
def run(
    experiment: Annotated[
        Path | None, Argument(help="A TOML file with these options as keys; flags override it.")
    ] = None,
    methods: Annotated[list[str] | None, Option(metavar="all|A,B", help="Default: all.")] = None,
    datasets: Annotated[
        list[str] | None, Option(metavar="A,B", help="Suites, names, dataset folders or graph files. Default: lfr.")
    ] = None,
    seeds: Annotated[int | None, Option(help="How many seeds. Default: 5.")] = None,
    first_seed: Annotated[int | None, Option(help="Default: 0.")] = None,
    track: Annotated[list[str] | None, Option(help="default, known-k, oracle, several of them, or all.")] = None,
    task: Annotated[str | None, Option(help="modules or genes. Default: what the datasets are for.")] = None,
    truth: Annotated[str | None, Option(help="For graph files: a file of true modules, or a node attribute.")] = None,
    layout: options.Layout = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="NAME=A,B", help="A parameter or a sweep, as in mcl.inflation=1.8,2.")
    ] = None,
    plugins: options.Plugins = None,
    out: Annotated[Path | None, Option(help="The run folder. Default: a new one under results/runs.")] = None,
    overwrite: options.Overwrite = False,
    jobs: options.Jobs = None,
    timeout: Annotated[float | None, Option(metavar="SECONDS", help="The limit for each job. Default: 3600.")] = None,
    memory: Annotated[
        float | None, Option(metavar="GB", help="The limit for each job. Default: its share of 80% of the machine.")
    ] = None,
    scheduler: options.Scheduler = None,
    fresh: Annotated[bool, Option("--fresh", help="Run every job, even those that are cached.")] = False,
    **shared: Any,
) -> None:
    """Run methods on datasets, and print the table of scores."""
    scores = harness.run(
        experiment, methods=methods or None, datasets=datasets or None, seeds=seeds, first_seed=first_seed,
        track=track or None, task=task, truth=truth, layout=layout, set=settings, plugins=plugins or None,
        out=out, overwrite=overwrite or None, jobs=jobs, timeout=timeout, memory=memory, scheduler=scheduler,
        fresh=fresh or None, show=True, **shared | {"physical": shared["physical"] or None},
    )  # fmt: skip
    raise Exit(int((scores.status == "error").any()))
