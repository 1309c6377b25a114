"""SVG as escaped markup, which can stand in a page or in a file of its own."""

from collections.abc import Iterable, Sequence
from colorsys import hls_to_rgb
from dataclasses import dataclass

from markupsafe import Markup, escape

from harness.formats.text import NOT_XML

INK, MUTED, FAINT, UNASSIGNED = "#1d232a", "#56616c", "#e6e9ec", "#ffffff"
FONT_SIZE = 12
_PALETTE = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#6a3d9a", "#8c8c1a"),
    *("#8c564b", "#17a2ab", "#b2182b", "#444b54", "#a6c84c", "#9e9ac8", "#f4a6a0", "#e5cf3c"),
)


@dataclass(frozen=True)
class Drawing:
    """Marks in a box whose top left corner is the origin. In a template, it is an inline ``<svg>``."""

    width: float
    height: float
    marks: Sequence[Markup]

    def __html__(self) -> Markup:
        width, height = round(self.width), round(self.height)
        return element(
            "svg",
            element("rect", width=width, height=height, fill="#fff"),
            *self.marks,
            xmlns="http://www.w3.org/2000/svg",
            width=width,
            height=height,
            viewBox=f"0 0 {width} {height}",
            font_family="Helvetica, Arial, sans-serif",
            font_size=FONT_SIZE,
            fill=INK,
        )

    def __str__(self) -> str:
        return f"{self.__html__()}\n"

    def at(self, x: float, y: float) -> Markup:
        """The drawing as one mark of a larger one."""
        return element("g", *self.marks, transform=f"translate({x:.1f} {y:.1f})")


def element(name: str, *children: str, **attributes: str | float | None) -> Markup:
    """An element whose children and attribute values are escaped, unless they are markup already.

    >>> print(element("text", "a < b", x=1.25, font_size=10))
    <text x="1.2" font-size="10">a &lt; b</text>
    """
    listed = "".join(
        f' {key.replace("_", "-")}="{_escaped(value) if isinstance(value, str) else format(round(value, 1), "g")}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{listed}>{''.join(map(_escaped, children))}</{name}>" if children else f"<{name}{listed}/>")


def _escaped(value: str) -> str:
    return value if isinstance(value, Markup) else escape(NOT_XML.sub("\ufffd", value))


def text(x: float, y: float, words: str, anchor: str | None = None, **attributes: str | float | None) -> Markup:
    """One line of text, centred on the height ``y``; ``anchor`` is "middle" or "end" to move it left of ``x``."""
    return element("text", words, x=x, y=y + 4, text_anchor=anchor, **attributes)


def polyline(points: Iterable[tuple[float, float]], stroke: str = INK, **attributes: str | float | None) -> Markup:
    listed = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return element("polyline", points=listed, fill="none", stroke=stroke, **attributes)


def text_width(*texts: str) -> float:
    """About how wide the longest of some texts is. The reader's font is unknown, so this errs on the wide side."""
    return FONT_SIZE * max((sum(map(_ems, words)) for words in texts), default=0)


def _ems(letter: str) -> float:
    if letter in "fijlrt.,:;|[]()-/ ":
        return 0.38
    if letter in "mMW@%" or not letter.isascii():
        return 1.0
    return 0.82 if letter.isupper() or letter in "w<>=+&#^~" else 0.64


def colour(index: int) -> str:
    """The colour of a module or a series, counted from 0; white for -1, unassigned."""
    if index < len(_PALETTE):
        return _PALETTE[index] if index >= 0 else UNASSIGNED
    # Steps of the golden ratio keep successive hues far apart.
    channels = hls_to_rgb(index * 0.618034 % 1, (0.42, 0.58, 0.72)[index % 3], 0.55)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def grid(panels: Sequence[Drawing], columns: int, gap: float = 12) -> Drawing:
    """Panels side by side, in rows of ``columns``."""
    step = max(panel.width for panel in panels) + gap
    marks, top = [], 0.0
    for start in range(0, len(panels), columns):
        row = panels[start : start + columns]
        marks += [panel.at(i * step, top) for i, panel in enumerate(row)]
        top += max(panel.height for panel in row) + gap
    return Drawing(step * min(columns, len(panels)) - gap, top - gap, marks)


def titled(drawing: Drawing, title: str, subtitle: str = "") -> Drawing:
    """A drawing under a centred title, widened if the title needs it."""
    width, top = max(drawing.width, 1.1 * text_width(title), text_width(subtitle)), 36 if subtitle else 20
    marks = [text(width / 2, 10, title, "middle", font_weight="bold"), drawing.at((width - drawing.width) / 2, top)]
    if subtitle:
        marks.append(text(width / 2, 26, subtitle, "middle", fill=MUTED))
    return Drawing(width, drawing.height + top, marks)
