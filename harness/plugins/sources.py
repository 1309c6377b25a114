"""The code that a plugin stands on, found by following its imports without running them."""

import ast
import sys
import sysconfig
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_LIBRARY = Path(__file__).parents[1]
_STANDARD = Path(sysconfig.get_path("stdlib")).resolve()


@dataclass
class Sources:
    """The plugin's own files with their bytes, and the installed libraries that those import."""

    files: dict[Path, bytes] = field(default_factory=dict)
    libraries: set[str] = field(default_factory=set)


def sources_of(*functions: Callable[..., Any] | None) -> Sources:
    """The files that define these functions, and every file of the author's that they import, anywhere in them."""
    sources = Sources()
    pending = [path for function in functions if function for path in _defining_files(function)]
    while pending:
        path = pending.pop()
        if path in sources.files or path.is_relative_to(_LIBRARY):
            continue
        sources.files[path] = path.read_bytes()
        for level, parts in _imports(sources.files[path]):
            if level:
                pending += _files_along(path.parents[level - 1], parts)
            elif parts[0] not in sys.stdlib_module_names and parts[0] != "harness" and (top := _locate(parts[0], path)):
                if _is_installed(top) and not path.is_relative_to(top):
                    sources.libraries.add(parts[0])
                else:
                    pending += _files_along(top, parts[1:]) if top.is_dir() else [top]
    return sources


def _defining_files(function: Callable[..., Any]) -> list[Path]:
    module = sys.modules.get(function.__module__)
    if (file := getattr(module, "__file__", None)) and Path(file).is_file():
        return [Path(file).resolve()]
    # A notebook has no file to read imports from, so every module of the user's that it has loaded may matter.
    loaded = {Path(file).resolve() for each in list(sys.modules.values()) if (file := vars(each).get("__file__"))}
    return sorted(path for path in loaded if path.suffix == ".py" and path.is_file() and not _is_installed(path))


@lru_cache(256)
def _imports(source: bytes) -> list[tuple[int, list[str]]]:
    """The level of each import (0 unless it is relative), and its dotted name."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # A compiled extension, or a fault that running the plugin will report.
        return []
    found = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            found += [(0, alias.name.split(".")) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            stem = node.module.split(".") if node.module else []
            found += [(node.level, [*stem, alias.name]) for alias in node.names]
    return found


def _locate(name: str, importer: Path) -> Path | None:
    """The folder or file of a top-level name."""
    spec = (name != "__main__" and find_spec(name)) or PathFinder.find_spec(name, [str(importer.parent)])
    places = spec and [*(spec.submodule_search_locations or ()), spec.origin]
    return Path(places[0]).resolve() if places and places[0] else None


def _files_along(folder: Path, parts: list[str]) -> list[Path]:
    steps = [folder.joinpath(*parts[:depth]) for depth in range(len(parts) + 1)]
    candidates = [step / "__init__.py" for step in steps] + [step.with_suffix(".py") for step in steps[1:]]
    return [path for path in candidates if path.is_file()]


def _is_installed(path: Path) -> bool:
    return path.is_relative_to(_STANDARD) or not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
