"""A drawing with the words that go with it."""

from dataclasses import dataclass

from harness.reporting.svg import Drawing


@dataclass(frozen=True)
class Figure:
    """``name`` says what it shows, in words from which its file's name is made."""

    name: str
    title: str
    caption: str
    drawing: Drawing
