"""How much memory the current work may use."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from harness.core.errors import Skipped

GB = 2**30


@dataclass
class Budget:
    """A limit in bytes, and whether any work was turned away or rerouted by it."""

    size: float
    binding: bool = False


_budget: ContextVar[Budget | None] = ContextVar("budget", default=None)


def machine_memory() -> int:
    """This machine's memory in bytes."""
    import psutil

    return psutil.virtual_memory().total


@contextmanager
def memory_budget(size: float) -> Iterator[Budget]:
    """Let the work of a block plan for ``size`` bytes."""
    token = _budget.set(budget := Budget(size))
    try:
        yield budget
    finally:
        _budget.reset(token)


def current_budget() -> Budget:
    """The job's ``--memory`` or, outside a job, the machine's memory."""
    return _budget.get() or Budget(machine_memory())


def fits(size: float) -> bool:
    """Whether ``size`` bytes are within the budget."""
    budget = current_budget()
    budget.binding |= size > budget.size
    return size <= budget.size


def require_memory(size: float, what: str) -> None:
    """Skip the work, before it starts, if ``size`` bytes for ``what`` cannot fit."""
    if not fits(size):
        raise Skipped(
            f"{what} needs about {size / GB:,.1f} GB, which is more than the memory allowed. "
            "Raise --memory if the machine has more, or choose a sparse method such as leiden."
        )
