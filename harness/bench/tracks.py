"""The tracks: which settings each one runs, and how it chooses among them."""

from collections.abc import Sequence

from harness.core.graph import Graph
from harness.core.modules import Modules
from harness.plugins.plugin import Plugin, Setting
from harness.scoring.quality import modularity

TRACKS = ("default", "known-k", "oracle")


def candidates(plugin: Plugin, given: Setting, track: str, k: int) -> list[tuple[Setting, int | None]]:
    """The distinct settings that a track chooses from, each with the count that the method is told."""
    default = plugin.setting(given)
    told = k if plugin.takes("k") and track != "default" else None
    if track == "default" or (track == "known-k" and told):
        return [(default, told)]
    grid = [(default, told), *((setting, told) for setting in plugin.grid_settings(given) if setting != default)]
    # The oracle may also choose what the default track found, or it would be no upper bound.
    return [*grid, (default, None)] if told else grid


def nearest_count(graph: Graph, found: Sequence[Modules], k: int) -> int:
    """Which result has the module count nearest to ``k``; among equals, the one of highest modularity."""
    misses = [abs(len(each) - k) for each in found]
    nearest = [i for i, miss in enumerate(misses) if miss == min(misses)]
    return nearest[0] if len(nearest) == 1 else max(nearest, key=lambda i: modularity(graph, found[i]))
