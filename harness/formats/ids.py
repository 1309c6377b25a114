"""Ids that a spreadsheet damaged, and text ids for Python objects."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

from harness.core.notes import counted, note
from harness.core.types import FilePath
from harness.formats.rows import SHEET_ERROR
from harness.formats.text import normalised, shown

_MONTH = "(?:Jan|Feb|Mar|Mär|Mrz|Apr|May|Jun|Jul|Aug|Sept?|Oct|Okt|Nov|Dec|Dez)"
_DATE = (
    rf"\d\d?(?:-|\. ?|/)(?i:{_MONTH})(?:[-/]\d{{2,4}})?|{_MONTH}-\d\d"
    r"|\d{4}-\d\d-\d\d(?:[ T]00:00:00)?|\d\d?/\d\d?/\d{4}|\d\d\.\d\d\.\d{4}"
)
_DAMAGED = re.compile(
    rf"\n(?=[\dJFMASOND#])(?:({_DATE})|(\d+\.0|\d\.\d+E\+\d+)|({SHEET_ERROR})|([0-9]*[\uff10-\uff19]\d*))(?=\n)"
)
_CAUSES = (
    "dates, as a spreadsheet makes of MARCH1 or SEPT2",
    "floating-point numbers",
    "a spreadsheet's errors",
    "full-width digits",
)


def point_out_damage(ids: Iterable[str], path: FilePath | None) -> None:
    """Tell the user of ids that look like dates, floating-point numbers or errors. They are kept as they are."""
    found = _DAMAGED.findall("\n".join(["", *ids, ""]))
    for group, what in enumerate(_CAUSES):
        if hits := [match[group] for match in found if match[group]]:
            examples = ", ".join(map(shown, sorted(hits)[:3]))
            place = f"{path}: " if path else ""
            note(f"{place}{counted(len(hits), 'id')} ({examples}) may have been turned into {what}; kept as typed")


def point_out_twins(names: Iterable[str], noun: str, path: FilePath) -> None:
    """Tell the user of two names that differ only in letter case, character width or a final full stop."""
    first: dict[str, str] = {}
    for name in names:
        if (twin := first.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)) != name:
            note(f"{path}: {shown(twin)} and {shown(name)} look alike, but were read as different {noun}s")
            return


def text_ids(objects: Sequence[Hashable]) -> list[str]:
    """A distinct id for each of these distinct objects: its text, with its type if another has the same.

    >>> text_ids([1, "1", (2, 3)])
    ['1 (int)', '1', '(2, 3)']
    """
    texts = [_text(each, position) for position, each in enumerate(objects)]
    uses = Counter(texts)
    if len(uses) == len(texts):
        return texts
    shared = [i for i, text in enumerate(texts) if uses[text] > 1 and objects[i] != text]
    for i in sorted(shared, key=lambda i: repr(objects[i])):
        texts[i] += f" ({type(objects[i]).__name__})"
        while texts[i] in uses:
            texts[i] += "'"
        uses[texts[i]] = 1
    return texts


def as_stored(text: str) -> str:
    """An id as it comes back from a file."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    return (text if text.isascii() else normalised(text)).strip()


def _text(value: object, position: int) -> str:
    """The same in every process, which neither a set's order nor an object's address is."""
    if isinstance(value, frozenset):
        return "{" + ", ".join(sorted(_text(each, position) for each in value)) + "}"
    text = str(value)
    if not isinstance(value, str) and " at 0x" in text:
        return f"{type(value).__name__} {position}"
    return as_stored(text) or repr(value)
