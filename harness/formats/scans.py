"""A pass over GML, GraphML or Pajek before igraph's, which holds it to the limits and finds each edge's line."""

import re
from dataclasses import dataclass, field
from xml.parsers import expat

from harness.core.errors import InputError
from harness.core.types import FilePath
from harness.formats.edges import check_declared

MAX_DEPTH = 30
_GML_TOKEN = re.compile(rb'"[^"]*"|^#[^\n]*|\bedge\s*\[|[\[\]]|\b(\w+)\s+[+-]?(?i:nan)\b', re.MULTILINE)


@dataclass
class Scan:
    """Each edge's line, whether it is an arc (where edges may differ), and the attributes given as blank or NaN."""

    lines: list[int] = field(default_factory=list)
    arcs: list[bool] = field(default_factory=list)
    void: dict[tuple[int, str], str] = field(default_factory=dict)


def _too_deep(path: FilePath, line: int) -> InputError:
    return InputError(f"the nesting is over the limit of {MAX_DEPTH} levels. Export the network again.", path, line)


def scan_gml(data: bytes, path: FilePath) -> Scan:
    scan, depth, line, seen = Scan(), 0, 1, 0
    for match in _GML_TOKEN.finditer(data):
        token = match[0]
        if token[:1] in b'"#':
            continue
        line, seen = line + data.count(b"\n", seen, match.start()), match.start()
        if match[1]:
            scan.void[len(scan.lines) - 1, match[1].decode()] = "NaN"
            continue
        if depth == 1 and token.startswith(b"edge"):
            scan.lines.append(line)
        depth += -1 if token == b"]" else 1
        if depth > MAX_DEPTH:
            raise _too_deep(path, line)
    return scan


def scan_graphml(data: bytes, path: FilePath) -> Scan:
    scan, parser = Scan(), expat.ParserCreate()
    stack: list[tuple[str, dict[str, str]]] = []
    names: dict[str | None, str] = {}
    text: list[str] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(stack) >= MAX_DEPTH:
            raise _too_deep(path, parser.CurrentLineNumber)
        if tag == "key":
            names[attributes.get("id")] = attributes.get("attr.name", attributes.get("id", ""))
        elif tag == "edge" and stack:
            scan.lines.append(parser.CurrentLineNumber)
            default = stack[-1][1].get("edgedefault", "directed")
            scan.arcs.append(attributes.get("directed", default) in ("true", "1", "directed"))
        elif tag == "hyperedge" or (tag == "graph" and len(stack) > 1):
            problem = "nested graphs and hyperedges cannot be read. Ungroup the nodes, and export it again."
            raise InputError(problem, path, parser.CurrentLineNumber)
        stack.append((tag, attributes))
        text.clear()

    def end(_: str) -> None:
        tag, attributes = stack.pop()
        if (
            tag == "data"
            and stack
            and stack[-1][0] == "edge"
            and (value := "".join(text).strip()).lower() in ("", "nan")
        ):
            scan.void[len(scan.lines) - 1, names.get(attributes.get("key"), "")] = value

    def entity(*_: object) -> None:
        raise InputError("XML entities are not read. Remove the declaration.", path, parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = start, end, entity
    parser.CharacterDataHandler = text.append
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        problem = f"this is not sound XML ({expat.ErrorString(error.code)}). Correct it, or export it again."
        raise InputError(problem, path, error.lineno) from None
    return scan


def scan_pajek(data: bytes, path: FilePath) -> Scan:
    scan, section = Scan(), b""
    for line, words in enumerate(map(bytes.split, data.lower().split(b"\n")), 1):
        if not words or words[0].startswith(b"%"):
            continue
        if words[0].startswith(b"*"):
            section = words[0]
            if section.startswith(b"*vertices") and (size := re.search(rb"\d{1,30}", b" ".join(words))):
                check_declared(int(size[0]), path, line)
        elif section.startswith((b"*arcs", b"*edges")):
            count = len(words) - 1 if section.endswith(b"list") else 1
            scan.lines += [line] * count
            scan.arcs += [section.startswith(b"*arcs")] * count
            if count == 1 and words[2:3] in ([b"nan"], [b"na"]):
                raise InputError("the weight is not a number. Correct or remove the edge.", path, line)
    return scan
