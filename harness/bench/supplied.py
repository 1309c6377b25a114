"""A dataset that a user supplies: a dataset folder, a graph file, or an object in memory."""

import os
from collections.abc import Hashable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness.bench.experiment import Experiment
from harness.core.dataset import Dataset
from harness.core.errors import InputError
from harness.core.modules import Modules
from harness.formats.folders import read_dataset
from harness.formats.objects import to_graph, to_modules


def is_whole(given: Any) -> bool:
    """Whether it brings its own truth, if it has one."""
    return isinstance(given, Dataset) or (isinstance(given, str | os.PathLike) and Path(given).is_dir())


def supplied(given: Any, experiment: Experiment) -> tuple[str, Dataset, bool]:
    """Its name, the dataset, and whether its truth is planted."""
    if is_whole(given):
        dataset = given if isinstance(given, Dataset) else read_dataset(given)
    else:
        graph, nodes = to_graph(given, **experiment.reading)
        truth = None if experiment.truth is None else _truth(experiment, given, nodes, graph.nodes)
        dataset = Dataset(graph, truth)
        if truth is not None and not dataset.truth:
            examples = f'"{truth.nodes[0]}" and "{graph.nodes[0]}"' if truth.nodes else "it is empty"
            raise InputError(f"the truth shares no node with the graph ({examples}). Use the same kind of id in both.")
    name, planted = "graph", "asked" in dataset.info
    if isinstance(given, str | os.PathLike):
        path = Path(given).resolve()
        name = path.name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem
        planted |= (path / "community.dat").exists()  # The LFR program's own folder.
    return name, dataset, planted


def _truth(experiment: Experiment, graph: Any, nodes: Sequence[Hashable], ids: Sequence[str]) -> Modules:
    """A file, an object or the name of one of the graph's node attributes, under the graph's ids."""
    truth = experiment.truth
    if isinstance(truth, str) and not Path(truth).exists() and not {".", "/"} & set(truth):
        modules = to_modules(graph, attribute=truth)
    else:
        modules = to_modules(truth, layout=experiment.layout)
    if modules.nodes == range(len(nodes)) and hasattr(graph, "nbunch_iter"):  # Labels, in a networkx graph's own order.
        modules = replace(modules, nodes=list(graph))
    id_of = dict(zip(nodes, ids, strict=True))
    return replace(modules, nodes=tuple(id_of.get(node, str(node)) for node in modules.nodes))
