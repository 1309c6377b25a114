"""``harness.score``."""

from typing import Any

from harness.core.errors import InputError
from harness.core.notes import counted, note
from harness.formats.objects import to_modules
from harness.scoring.metrics import compare


def score(found: Any, truth: Any, *, layout: str | None = None, attribute: str | None = None) -> dict[str, Any]:
    """Every metric, under the names of ``scores.csv``. One that is undefined is None, and ``note`` says why.

    Each side is ``Modules``, a path, a label per node, a mapping of nodes to labels, or a list of sets. A node that
    only the truth has counts as unassigned.

    >>> score([{"a", "b"}, {"c"}, {"d"}], {"a": 1, "b": 1, "c": 2, "d": 2})["micro_f1"]
    0.75
    """
    ours, theirs = to_modules(found, layout=layout), to_modules(truth, layout=layout, attribute=attribute)
    if isinstance(ours.nodes, range) and isinstance(theirs.nodes, range) and ours.nodes != theirs.nodes:
        raise InputError(
            f"there are {len(ours.nodes)} found labels and {len(theirs.nodes)} true ones. Give one per node."
        )
    if set(ours.nodes).isdisjoint(theirs.nodes):  # Ids from a file are text, and the caller's own may be numbers.
        ours, theirs = ours.by_text(), theirs.by_text()
    nodes = tuple(dict.fromkeys([*ours.nodes, *theirs.nodes]))
    if len(nodes) == len(ours.nodes) + len(theirs.nodes):
        examples = " and ".join(f'"{side.nodes[0]}"' for side in (ours, theirs) if side.nodes)
        raise InputError(f"the found and the true modules share no node ({examples}). Use the same kind of id in both.")
    if missing := len(nodes) - len(ours.nodes):
        note(f"{counted(missing, 'node')} of the truth not among those found, and so counted as unassigned")
    ours, theirs = ours.aligned(nodes), theirs.aligned(nodes)
    if unknown := int((theirs.counts == 0).sum()):
        note(f"{counted(unknown, 'node')} in no true module, and so not counted against the method")
    metrics, reasons = compare(ours, theirs)
    return {**metrics, "modules": len(ours), "assigned": ours.assigned, "note": "; ".join(reasons)}
