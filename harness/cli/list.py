"""``harness list``."""

from __future__ import annotations

import shutil
import textwrap
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from harness.cli import options
from harness.core.errors import unknown

if TYPE_CHECKING:
    from harness.plugins.plugin import Plugin

_KINDS: dict[str, Any] = {"methods": "method", "rankers": "ranker", "embedders": "embedder", "datasets": "dataset"}


def list_(
    what: Annotated[
        str | None, Argument(help="methods, rankers, embedders or datasets; or a name, for its parameters.")
    ] = None,
    plugins: options.Plugins = None,
) -> None:
    """Show the methods and datasets that exist."""
    from harness.plugins.registry import load_registry

    registry = load_registry(plugins)
    word = (what or "").lower()
    if word and word not in _KINDS:
        named = [plugin for (_, name), plugin in registry.plugins.items() if name == word or word in plugin.suites]
        if not named:
            raise unknown("kind or plugin", word, [*_KINDS, *sorted({name for _, name in registry.plugins})])
        print("\n\n".join(map(_details, named)))
        return
    # Rankers are the methods of the genes task.
    titles = ["methods", "rankers"] if word == "methods" else [word] if word else [*_KINDS]
    sections = [
        _section(title, [(each.name, _summary(each)) for each in registry.of(_KINDS[title])]) for title in titles
    ]
    if "datasets" in titles:
        suites = registry.suites().items()
        sections.append(
            _section("suites", [(name, ", ".join(each.name for each in members)) for name, members in suites])
        )
    print("\n\n".join(sections))


def _summary(plugin: Plugin) -> str:
    if plugin.kind == "dataset" and plugin.defaults:  # Its family shares the docstring.
        return " ".join(f"{name}={value}" for name, value in plugin.defaults.items())
    return " ".join(plugin.help.split("\n\n")[0].replace("``", "").split())


def _section(title: str, rows: list[tuple[str, str]]) -> str:
    indent = max((len(name) for name, _ in rows), default=0) + 4
    width = max(shutil.get_terminal_size((120, 0)).columns, indent + 30)
    wrapper = textwrap.TextWrapper(width, subsequent_indent=" " * indent, break_on_hyphens=False)
    return "\n".join([f"{title}:", *(wrapper.fill(f"  {name:<{indent - 2}}{text}") for name, text in rows)])


def _details(plugin: Plugin) -> str:
    rows = []
    for name, parameter in plugin.parameters.items():
        grid = f"; grid {', '.join(map(str, plugin.grid[name]))}" if name in plugin.grid else ""
        rows.append((name, f"{'auto' if parameter.default is None else parameter.default} ({parameter.kinds}){grid}"))
    text = plugin.help.partition(">>>")[0].replace("``", "").strip()
    return f"{plugin.name} ({plugin.kind})\n\n{text}" + ("\n\n" + _section("parameters", rows) if rows else "")
