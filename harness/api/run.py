"""``harness.run``."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.api.report import publish
from harness.bench.experiment import Experiment, read_experiment
from harness.bench.runner import execute
from harness.core.errors import InputError
from harness.core.notes import counted
from harness.core.parameters import forwards
from harness.core.types import FilePath
from harness.plugins.registry import load_registry
from harness.reporting.progress import progress_bar

if TYPE_CHECKING:
    import pandas


@forwards(Experiment)
def run(experiment: FilePath | None = None, *, show: bool = False, **keys: Any) -> pandas.DataFrame:
    """Run methods on datasets, write a run folder, and return its scores; ``attrs["folder"]`` says where it is.

    The keywords are the flags of ``harness run``, and override those of the TOML file ``experiment``. ``methods``
    may hold functions. ``datasets`` may hold graphs and ``Dataset`` objects, or map names to them. ``show`` prints
    the progress and the tables.
    """
    if not isinstance(experiment, str | os.PathLike | None) or (
        experiment and Path(experiment).suffix.lower() != ".toml"
    ):
        # Anything but a TOML file can only be meant as the data.
        if keys.get("datasets") is not None:
            raise InputError("the first argument is an experiment's .toml file. Put graphs in datasets.")
        experiment, keys = None, {**keys, "datasets": experiment}
    wanted = Experiment.of(read_experiment(experiment) if experiment else {}, keys)
    registry = load_registry(wanted.plugins)
    with progress_bar(show) as progress:
        finished = execute(wanted, registry, progress)
    publish(finished, show)
    if show:
        jobs = finished.info["jobs"]
        print(
            f"{counted(jobs['run'], 'job')} run, {jobs['cached']:,} cached. See {finished.folder / 'report.html'}",
            file=sys.stderr,
        )
    scores = finished.scores.copy()
    scores.attrs["folder"] = str(finished.folder)
    return scores
