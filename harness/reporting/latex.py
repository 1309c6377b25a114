r"""Tables in LaTeX, as a file that compiles by itself and that a paper with booktabs can ``\input``."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from harness.formats.text import printable
from harness.reporting.tables import Cell, Row, Table, blocks, legend, slug

# The characters of each size that fit the line of an article, and the lines that fit its page under a caption.
_ROOM, _LINES = {"footnotesize": 90, "scriptsize": 96}, 42
_OPENING = r"""% Compile this file by itself, or \input it in a document that loads booktabs.
\expandafter\ifx\csname @onlypreamble\expandafter\endcsname\csname @notprerr\endcsname
  \def\harnessend{}
\else
  \documentclass{article}
  \usepackage{booktabs}
  \def\harnessend{\end{document}}
  \begin{document}
\fi
"""
_SPANNING = r"{\linewidth}{@{\extracolsep{\fill}}"
_COMMANDS = (
    r"\ textbackslash ~ textasciitilde ^ textasciicircum ` textasciigrave < textless > textgreater | textbar "
    "– textendash — textemdash ß ss ø o ł l æ ae"
)
_SYMBOLS = {'"': r"\texttt{\char34}", "±": r"$\pm$", "†": r"$\dagger$"} | {c: "\\" + c for c in "#$%&_{}"}
_SYMBOLS |= {c: f"\\{name}{{}}" for c, name in re.findall(r"(\S) (\w+)", _COMMANDS)}
_SYMBOLS |= {c: f"{{{c}}}" for c in "[]*"}  # At the start of a row, these would belong to the \\ before them.
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma sigma tau upsilon phi "
    "chi psi omega"
)
_SYMBOLS |= {chr(0x3B1 + i): f"$\\{name}$" for i, name in enumerate(_GREEK.split()) if name != "-"}


def escape(text: str) -> str:
    r"""Text as ASCII that pdfLaTeX prints with no package. A character that it has no glyph for shows as its code.

    >>> print(escape("50%_x é κ 中"))
    50\%\_x \'{e} $\kappa$ {[U+4E2D]}
    """
    # Two hyphens in a row would form a dash.
    return "".join(map(_letter, unicodedata.normalize("NFC", printable(text)))).replace("--", "-{}-{}")


def _letter(letter: str) -> str:
    if letter in _SYMBOLS or letter.isascii():
        return _SYMBOLS.get(letter, letter)
    parts = unicodedata.normalize("NFD", letter)
    if parts[0].isascii() and parts[0].isalpha() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return f"{{[U+{ord(letter):04X}]}}"


def latex(tables: Sequence[Table]) -> str:
    """Each table as one or more floats, in blocks of columns that fit the page."""
    floats = [text for table in tables for text in _floats(table.for_a_page())]
    # LaTeX holds only so many floats that wait for a place.
    pages = ["\n".join(floats[start : start + 16]) for start in range(0, len(floats), 16)]
    return "\n".join([_OPENING, "\\clearpage\n".join(pages), "\\harnessend\n"])


def _floats(table: Table) -> Iterator[str]:
    rows = [*table.rows, *table.footer]
    texts = [[table.corner, *table.columns], *([row.name, *(f"{c.text} {c.flag}" for c in row.cells)] for row in rows)]
    widths = [max(map(len, column)) + 2 for column in zip(*texts, strict=True)]
    # The smaller size is used only where it keeps the table in one piece.
    size = next((size for size, room in _ROOM.items() if sum(widths) <= room), "footnotesize")
    pages: list[list[str]] = [[]]
    used = 0
    for start in range(0, len(table.rows), _LINES):
        body = table.rows[start : start + _LINES]
        footer = table.footer if start + _LINES >= len(table.rows) else ()
        for block in blocks(widths[1:], _ROOM[size] - widths[0]):
            if used and used + len(body) > _LINES:
                pages.append([])
                used = 0
            pages[-1].append(_tabular(table, body, footer, block))
            used += len(body) + 5
    caption = " ".join([f"{table.title}.", *table.notes, legend([table], "Bold:", "†")]).strip()
    name = slug(re.sub(r", (\d+ seed|no results).*", "", table.title))
    for number, page in enumerate(pages):
        words = escape(f"{table.title}, continued." if number else caption)
        label = "" if number else f"\\label{{tab:{name}}}"
        # The starred float is the plain one on a page of one column, and spans a page of two.
        opening = f"\\begin{{table*}}[!htbp]\n\\caption{{{words}}}{label}\n\\medskip\\centering\\{size}"
        yield f"{opening}\\setlength{{\\tabcolsep}}{{3pt}}\n" + "\\par\\medskip\n".join(page) + "\\end{table*}\n"


def _tabular(table: Table, body: Sequence[Row], footer: Sequence[Row], block: range) -> str:
    def line(row: Row) -> str:
        return " & ".join([escape(row.name), *(_cell(row.cells[i]) for i in block)]) + r" \\"

    head = " & ".join(escape(name) for name in (table.corner, *(table.columns[i] for i in block))) + r" \\"
    # The blocks of one table line up if each spans the page.
    name, opening = ("tabular", "{") if len(block) == len(table.columns) else ("tabular*", _SPANNING)
    lines = [f"\\begin{{{name}}}{opening}{'l' * (len(block) + 1)}}}", r"\toprule", head, r"\midrule", *map(line, body)]
    if footer:
        lines += [r"\midrule", *map(line, footer)]
    return "\n".join([*lines, r"\bottomrule", f"\\end{{{name}}}\n"])


def _cell(cell: Cell) -> str:
    text = cell.text.replace(" ± ", r"\,$\pm$\,").replace("-", "$-$")
    marked = {"best": f"\\textbf{{{text}}}", "tie": f"{text}$^\\dagger$", "": text}[cell.standing]
    return f"{marked} {cell.flag}".strip()
