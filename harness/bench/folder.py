"""A run folder, opened."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zipfile import BadZipFile

from harness.bench.outcome import Outcome, read_arrays, write_arrays
from harness.bench.plan import Cell
from harness.core.dataset import Dataset
from harness.core.errors import InputError
from harness.core.files import write_text
from harness.core.graph import Graph
from harness.core.modules import Modules
from harness.core.types import FilePath

if TYPE_CHECKING:
    import pandas

FORMAT = 1


class Run:
    """Everything here is read from the folder: no method runs, and no plugin is needed."""

    def __init__(self, folder: FilePath) -> None:
        self.folder = Path(folder)
        self.info = read_info(self.folder)
        if not self.info["finished"]:
            raise InputError("this run did not finish. Run the same command again to resume it.", folder)
        if not (self.folder / "cells.jsonl").is_file():
            raise InputError("this folder holds scores but no modules. Run its experiment again.", folder)
        self.task: str = self.info["task"]
        self.stored_dataset = lru_cache(4)(self._read_dataset)

    def cells(self) -> Iterator[Cell]:
        with (self.folder / "cells.jsonl").open(encoding="utf-8") as lines:
            yield from (Cell(**json.loads(line)) for line in lines)

    def outcome(self, key: str) -> Outcome:
        facts, arrays = self._read("jobs", key)
        return Outcome(**facts, arrays=arrays)

    @cached_property
    def scores(self) -> pandas.DataFrame:
        """A row per chosen job, as in ``scores.csv``, worked out from the stored results."""
        from harness.bench.scores import score_run

        return score_run(self)

    def dataset(self, label: str, seed: int) -> Dataset:
        return self.stored_dataset(self._graphs[label, seed])

    def found(self, row: Any) -> Modules | None:
        """The modules behind a row of ``scores``."""
        job, label, seed = (
            row[key] if isinstance(row, Mapping) else getattr(row, key) for key in ("job", "dataset", "seed")
        )
        return self.outcome(job).modules(self.dataset(label, seed).graph.nodes) if job else None

    @cached_property
    def _graphs(self) -> dict[tuple[str, int], str]:
        return {(cell.dataset, cell.seed): cell.graph for cell in self.cells()}

    def _read(self, kind: str, name: str) -> tuple[dict[str, Any], dict[str, Any]]:
        path = self.folder / kind / f"{name}.npz"
        try:
            return read_arrays(path)
        except (OSError, ValueError, EOFError, BadZipFile):
            raise InputError("this file of the run is missing or damaged. Run the experiment again.", path) from None

    def _read_dataset(self, digest: str) -> Dataset:
        from scipy.sparse import csr_array

        facts, arrays = self._read("graphs", digest)
        nodes = tuple(facts["nodes"])
        matrix = csr_array((arrays["weights"], arrays["targets"], arrays["starts"]), shape=(len(nodes), len(nodes)))
        truth = (
            None if facts["truth"] is None else Modules(nodes, arrays["node"], arrays["module"], tuple(facts["truth"]))
        )
        return Dataset(Graph(nodes, matrix, facts["directed"], facts["weighted"]), truth)


def write_stored_dataset(path: Path, dataset: Dataset) -> None:
    graph, truth = dataset.graph, dataset.truth
    facts = {"nodes": graph.nodes, "directed": graph.directed, "weighted": graph.weighted}
    weights = graph.adjacency.data if graph.weighted else graph.adjacency.data.astype(bool)
    arrays = {"starts": graph.adjacency.indptr, "targets": graph.adjacency.indices, "weights": weights}
    if truth is not None:
        arrays |= {"node": truth.node, "module": truth.module}
    write_arrays(path, facts | {"truth": None if truth is None else truth.names}, arrays)


def read_info(folder: Path) -> dict[str, Any]:
    path = folder / "run.json"
    try:
        info: dict[str, Any] = json.loads(path.read_text(encoding="utf-8-sig"))
        newer = info["format"] > FORMAT
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(
            "this is not a run folder: it has no run.json. Make one with harness run --out.", folder
        ) from None
    except (ValueError, KeyError, TypeError):
        raise InputError("this file is damaged. Restore it, or run the experiment again.", path) from None
    if newer:
        raise InputError(f"this run has format {info['format']}, from a later harness. Upgrade to open it.", path)
    return info


def write_info(folder: Path, info: Mapping[str, Any]) -> None:
    write_text(folder / "run.json", json.dumps(info, indent=2, default=str) + "\n")
