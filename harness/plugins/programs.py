"""Makes a method of a command-line program."""

import inspect
import re
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from harness.core.errors import Skipped
from harness.core.graph import Graph
from harness.core.modules import Modules
from harness.plugins.decorators import method
from harness.plugins.results import ContractError

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def program_method(
    name: str,
    command: Sequence[str | PathLike[str]],
    *,
    layout: str = "lines",
    first_node: int = 0,
    weights: bool = True,
    directed: bool = False,
    grid: Mapping[str, Sequence[Any]] | None = None,
    **parameters: Any,
) -> Callable[..., Modules]:
    """Register a program as a method. Assign the result to a name in the plugin file.

    In the command's words, ``{graph}`` becomes a tab-separated edge list, with nodes numbered from ``first_node``,
    weights unless ``weights`` is false, and arcs only if ``directed``. ``{modules}`` becomes the file to write; without
    it, standard output is read. ``{seed}``, ``{nodes}`` (their number) and each of ``parameters``, whose values here
    are the defaults, are filled in too. No shell is involved. ``layout`` is "lines" (a module on each) or "table"
    (node, module).

    >>> command = ["mcl", "{graph}", "--abc", "-I", "{inflation}", "-o", "{modules}"]
    >>> mcl = program_method("mcl-program", command, inflation=2.0)
    """
    if isinstance(command, str):
        raise TypeError('give the command as a list of words, as in ["mcl", "{graph}"]')
    words = [str(word) for word in command]
    blanks = sorted({blank for word in words for blank in _PLACEHOLDER.findall(word)})
    if undefined := [blank for blank in blanks if blank not in ("graph", "modules", "seed", "nodes", *parameters)]:
        raise ValueError(f"the command has {{{undefined[0]}}}. Give it a default, as in {undefined[0]}=1.")

    def run(graph: Graph, **values: Any) -> Modules:
        from harness.formats.modules import read_modules

        if shutil.which(words[0]) is None:
            raise Skipped(f'the program "{words[0]}" was not found. Install it, or put it on the PATH.')
        if graph.edge_count == 0:
            return Modules.from_labels([-1] * len(graph))
        with TemporaryDirectory() as folder:
            edges, modules = Path(folder, "graph.tsv"), Path(folder, "modules.txt")
            _write_edges(graph if directed else graph.undirected(), edges, first_node, weights)
            values |= {"graph": edges, "modules": modules, "nodes": len(graph)}
            output = _call([_PLACEHOLDER.sub(lambda blank: str(values[blank[1]]), word) for word in words])
            if "modules" not in blanks:
                modules.write_bytes(output)
            if not modules.exists():
                raise ContractError(f"{words[0]} did not write the file that {{modules}} names")
            found = read_modules(modules, layout=layout) if modules.read_bytes().strip() else Modules.from_sets([])
        ids = [str(int(str(node)) - first_node) if str(node).isdigit() else node for node in found.nodes]
        return Modules.from_memberships(ids, found.node, found.module)

    keywords = {"seed": inspect.Parameter.empty, **parameters}
    vars(run)["__signature__"] = inspect.Signature(
        [inspect.Parameter("graph", inspect.Parameter.POSITIONAL_ONLY)]
        + [inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=value) for key, value in keywords.items()]
    )
    run.__doc__ = f"Runs: {' '.join(words)}"
    # A script that an interpreter runs is as much the program as the interpreter is.
    scripts = [word for word in words[1:] if len(word) < 256 and Path(word).is_file()]
    return method(name, grid=grid, programs=[words[0], *scripts])(run)


def _write_edges(graph: Graph, path: Path, first_node: int, weights: bool) -> None:
    sources, targets, values = graph.edges()
    columns = [
        (sources + first_node).tolist(),
        (targets + first_node).tolist(),
        *([values.tolist()] if weights else []),
    ]
    with path.open("w", newline="\n") as file:
        file.writelines("\t".join(map(str, edge)) + "\n" for edge in zip(*columns, strict=True))


def _call(words: list[str]) -> bytes:
    done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if done.returncode:
        last = "".join(done.stderr.decode(errors="replace").strip().splitlines()[-1:])
        raise ContractError(f"{words[0]} ended with status {done.returncode}. {last}".strip())
    return done.stdout
