"""The account of what each step of the pipeline kept and lost."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice


@dataclass(frozen=True)
class Step:
    """A step kept some of the things (``unit``) that it was given. ``detail`` says why the others were lost.

    >>> print(Step("eQTL significance", 40, 1200, "associations", "FDR ≤ 0.05"))
    eQTL significance: kept 40 of 1,200 associations (FDR ≤ 0.05)
    """

    step: str
    kept: int
    given: int
    unit: str
    detail: str = ""

    def __str__(self) -> str:
        detail = f" ({self.detail})" if self.detail else ""
        return f"{self.step}: kept {self.kept:,} of {self.given:,} {self.unit}{detail}"


class Steps(list[Step]):
    """The steps so far. Each is told as it ends, so that a run which fails has shown how far it came."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        self.tell = tell

    def append(self, step: Step) -> None:
        super().append(step)
        self.tell(str(step))


def some(names: Iterable[str], most: int = 3) -> str:
    """The first few names, for a message.

    >>> some("abcd"), some("ab")
    ('a, b, c, …', 'a, b')
    """
    first = list(islice(names, most + 1))
    return ", ".join(first[:most] + ["…"] * (len(first) > most))
