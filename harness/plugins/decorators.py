"""The decorators that make a function a plugin. Each returns the function as it was, and they may be stacked."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from harness.plugins.plugin import Kind, Plugin, Task

Function = TypeVar("Function", bound=Callable[..., Any])


def method(
    name: str,
    *,
    grid: Mapping[str, Sequence[Any]] | None = None,
    defaults: Mapping[str, Any] | None = None,
    prepare: Callable[..., Any] | None = None,
    programs: Sequence[str] = (),
) -> Callable[[Function], Function]:
    """Register ``function(graph, *, seed, k, prepared, **parameters)``, which returns labels or ``Modules``.

    It gets ``seed``, ``k`` (the true number of modules, or None) and ``prepared`` only if it names them. ``grid``
    holds the settings that the known-k and oracle tracks choose from, and ``defaults`` overrides the signature's.
    ``prepare(graph, *, seed, **parameters)`` does the work that settings share; its result is ``prepared``.
    ``programs`` names the executables that the method runs, so that a new version of one is not served old results.
    """
    return _register("method", name, grid=grid or {}, defaults=defaults or {}, prepare=prepare, programs=programs)


def ranker(
    name: str,
    *,
    defaults: Mapping[str, Any] | None = None,
    prepare: Callable[..., Any] | None = None,
    explain: Callable[..., Any] | None = None,
) -> Callable[[Function], Function]:
    """Register ``function(graph, known, *, seed, negatives, prepared, **parameters)``, which returns a score per node.

    ``known`` and ``negatives`` are arrays of positions, and a higher score is a likelier gene.
    ``explain(graph, known, candidates, *, prepared, **parameters)`` returns how much each known gene (a column)
    contributes to the score of each candidate (a row).
    """
    return _register("ranker", name, task="genes", defaults=defaults or {}, prepare=prepare, explain=explain)


def embedder(name: str, *, defaults: Mapping[str, Any] | None = None) -> Callable[[Function], Function]:
    """Register ``function(graph, *, seed, **parameters)``, which returns a row of numbers per node."""
    return _register("embedder", name, defaults=defaults or {})


def dataset(
    name: str,
    *,
    suites: Sequence[str] = (),
    task: Task = "modules",
    planted: bool = False,
    defaults: Mapping[str, Any] | None = None,
) -> Callable[[Function], Function]:
    """Register ``function(*, seed, **parameters)``, which returns a ``Dataset``.

    If it names ``seed``, each seed gets its own graph. ``planted`` says that the truth made the graph, rather than
    annotating it. With ``defaults``, one function serves a family of datasets.
    """
    return _register("dataset", name, suites=suites, task=task, planted=planted, defaults=defaults or {})


def plugins_of(function: object) -> list[Plugin]:
    """The plugins that decorators made of a function."""
    return list(vars(function).get("_harness_plugins", ())) if hasattr(function, "__dict__") else []


def _register(kind: Kind, name: str, **declared: Any) -> Callable[[Function], Function]:
    if not isinstance(name, str):
        raise TypeError(f'@{kind} needs a name: write @{kind}("my-{kind}")')
    if name == "all" or not re.fullmatch(r"[^,=\s]+", name):
        raise ValueError(f'"{name}" cannot name a {kind}: a name has no comma, space or =, and is not "all"')

    def decorate(function: Function) -> Function:
        vars(function)["_harness_plugins"] = (*plugins_of(function), Plugin(kind, name, function, **declared))
        return function

    return decorate
