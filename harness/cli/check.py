"""``harness check``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import harness
from harness.cli import options


def check(
    baseline: Annotated[Path, Argument(metavar="[DIR]", help="A baseline, or any run folder.")] = Path(
        "results/baseline"
    ),
    first_seed: Annotated[int | None, Option(help="Rerun on other seeds, and judge by seed noise.", min=0)] = None,
    update: Annotated[bool, Option("--update", help="Make the new scores the baseline.")] = False,
    methods: Annotated[str | None, Option(metavar="A,B", help="Check only these methods.")] = None,
    plugins: options.Plugins = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    junit: Annotated[Path | None, Option(help="Also write the verdicts as JUnit XML.")] = None,
    markdown: Annotated[Path | None, Option(help="Also write a summary in Markdown.")] = None,
) -> None:
    """Rerun a baseline, and fail if a score has dropped."""
    verdicts = harness.check(
        baseline, first_seed=first_seed, update=update, methods=methods, plugins=plugins or None, jobs=jobs,
        scheduler=scheduler, junit=junit, markdown=markdown, show=True,
    )  # fmt: skip
    raise Exit(int(verdicts.failed.any() and not update))
