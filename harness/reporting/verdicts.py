"""The score gate's verdicts, for a terminal, a pull request and a CI server."""

from typing import Any
from xml.etree import ElementTree

import pandas

from harness.formats.text import printable
from harness.reporting.markdown import escape

_MOST_NOISE = 10


def plain(verdicts: pandas.DataFrame, updated: bool) -> str:
    lines = [f"{row.verdict:<8} {_name(row)} on {printable(row.dataset)}: {_change(row)}" for row in _moved(verdicts)]
    return "\n".join([*lines, _conclusion(verdicts, updated)])


def markdown(verdicts: pandas.DataFrame, updated: bool) -> str:
    rows = [
        f"| {row.verdict} | {escape(_name(row))} | {escape(row.dataset)} | {escape(_change(row))} |"
        for row in _moved(verdicts)
    ]
    table = ["", "| verdict | method | dataset | score |", "|---|---|---|---|", *rows] if rows else []
    return "\n".join(["## Score gate", "", _conclusion(verdicts, updated), *table, ""])


def junit(verdicts: pandas.DataFrame) -> str:
    counts = {"tests": str(len(verdicts)), "failures": str(verdicts.failed.sum())}
    suite = ElementTree.Element("testsuite", {"name": "harness check", **counts})
    for row in verdicts.itertuples():
        case = ElementTree.SubElement(suite, "testcase", classname=printable(row.dataset), name=_name(row))
        if row.failed:
            ElementTree.SubElement(case, "failure", type=row.verdict, message=_change(row))
    return ElementTree.tostring(suite, encoding="unicode", xml_declaration=True) + "\n"


def _moved(verdicts: pandas.DataFrame) -> list[Any]:
    """Failures first; of the cells that moved within their noise, only those that moved most."""
    moved = verdicts[~verdicts.verdict.isin(["same", "noise"])].sort_values("failed", ascending=False, kind="stable")
    noise = verdicts[verdicts.verdict == "noise"]
    return [
        *moved.itertuples(),
        *noise.loc[(noise.now - noise.baseline).abs().nlargest(_MOST_NOISE).index].itertuples(),
    ]


def _name(row: Any) -> str:
    variant, track = f"[{row.variant}]" if row.variant else "", f" ({row.track})" if row.track != "default" else ""
    return printable(row.method + variant + track)


def _change(row: Any) -> str:
    before, after = ("none" if pandas.isna(value) else f"{value:.4f}" for value in (row.baseline, row.now))
    return printable(f"{before} -> {after}" + (f", {row.reason}" if row.reason else ""))


def _conclusion(verdicts: pandas.DataFrame, updated: bool) -> str:
    tally = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.verdict.value_counts().items())
    if updated:
        return f"The baseline is updated (cells: {tally})."
    if verdicts.failed.any():
        return f"The gate fails (cells: {tally}). If the change is meant, run harness check --update."
    better = verdicts.verdict.isin(["rose", "new"]).any()
    return f"The gate passes (cells: {tally})." + (
        " Run harness check --update to guard the new scores." if better else ""
    )
