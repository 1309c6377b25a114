import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from harness.reporting.tables import blocks
from harness.reporting.terminal import print_tables


def printed(run, width=80, encoding="utf-8", **options):
    stream = io.TextIOWrapper(io.BytesIO(), encoding, newline="\n")
    print_tables(run, Console(file=stream, width=width, **{"force_terminal": False} | options))
    stream.seek(0)
    return stream.read()


def rows(text):
    return [re.split(r" {2,}", line) for line in text.splitlines()]


def test_the_table_goes_to_standard_output(make_run, capsys):
    table = {"d": {"a": [0.9, 0.8, 0.7], "b": [0.9, 0.8, 0.67], "c": [0.2] * 3}, "e": dict.fromkeys("abc", [1.0] * 3)}
    print_tables(make_run(table))
    text = capsys.readouterr().out
    assert [row for row in rows(text) if len(row) > 1] == [
        ["dataset", "a", "b", "c", "chance"],
        ["d", "0.800 ± 0.100*", "0.790 ± 0.115~", "0.200 (same)", "0.250"],
        ["e", "1.000 (same)*", "1.000 (same)*", "1.000 (same)*", "0.250"],
        ["mean rank", "1.50", "2.00", "2.50"],
    ]
    assert text.startswith("Micro-F1, planted modules, default track, 3 seeds\n")
    assert "\x1b" not in text


@pytest.mark.parametrize("width", [10, 40, 80, 200])
def test_no_number_is_cut_at_any_width(wide_run, width):
    text = printed(wide_run, width)
    assert sorted(re.findall(r"(\d\.\d{3}) ± 0\.020", text)) == [f"{0.2 + i / 100:.3f}" for i in range(64)]
    assert width == 10 or max(map(len, text.splitlines())) <= width


@given(st.lists(st.integers(1, 30), min_size=1, max_size=20), st.integers(-5, 100))
def test_blocks_hold_every_column_once_and_fit(widths, room):
    runs = list(blocks(widths, room))
    assert [i for run in runs for i in run] == list(range(len(widths)))
    assert all(len(run) == 1 or sum(widths[i] for i in run) <= room for run in runs)


def test_failed_jobs_show_in_their_cells_with_their_reasons(make_run):
    text = printed(make_run({"d": {"a": [0.5, 0.7, "timeout"], "b": ["error"] * 3, "c": [0.1, 0.2, 0.3]}}))
    assert ["d", "0.600 ± 0.141 !2/3", "no result !", "0.200 ± 0.100*", "0.250"] in rows(text)
    assert text.splitlines()[-2:] == [
        "error: b on d, 3 jobs: the reason for error",
        "timeout: a on d, 1 job: the reason for timeout",
    ]


def test_a_dataset_that_nobody_could_run_is_not_ranked(make_run):
    text = printed(make_run({"d": {"a": [0.9], "b": [0.5]}, "offline": {"a": ["skipped"], "b": ["skipped"]}}))
    assert ["mean rank", "1.00", "2.00"] in rows(text)
    assert "1 seed (too few to test)" in text
    assert "±" not in text


def test_planted_and_annotated_truths_are_ranked_apart_in_each_track(make_run):
    table = {"lfr": {"a": [0.9], "b": [0.5]}, "karate": {"a": [0.5], "b": [0.9]}}
    text = printed(make_run(table, tracks=["known-k", "oracle"], about={"karate": {"planted": False}}), 120)
    assert [row[1:] for row in rows(text) if row[0] == "mean rank"] == [["1.00", "2.00"], ["2.00", "1.00"]] * 2
    assert "annotated modules, known-k track," in text
    assert "planted modules, oracle track (upper bound)" in text


def test_a_bare_graph_and_a_cover_get_their_own_measures(make_run):
    bare = {"modularity": -0.0001, "conductance": 0.2, "coverage": 0.8, "stability": 0.9, "agreement": 0.7}
    cover = {"micro_f1": 0.5, "onmi": 0.4, "omega": 0.3, "mmr": 0.2, "geometric_accuracy": 0.1}
    table = {"mine": {"a": [bare]}, "complexes": {"a": [cover]}, "partition": {"a": [cover | {"ami": 0.6}]}}
    lines = rows(printed(make_run(table, about={"mine": {"truth": False}})))
    assert ["method", "modularity", "conductance", "coverage", "stability", "agreement"] in lines
    assert ["a", "0.000*", "0.200*", "0.800*", "0.900", "0.700"] in lines
    assert lines.count(["a", "0.500*", "0.400*", "0.300*", "0.200*", "0.100*"]) == 1


def test_the_genes_table_has_a_row_per_method(make_run):
    def folds(auroc, mrr):
        return [[{"disease": "ms", "auroc": auroc + step, "mrr": mrr} for step in (-0.1, 0.1)]]

    table = {name: {"rwr": folds(0.7, 0.01), "degree": folds(0.6, 0.02)} for name in ("ms", "menche")}
    lines = rows(printed(make_run(table, task="genes")))
    assert lines[1] == ["method", "AUROC", "MRR"]
    assert lines[3:5] == [["rwr", "0.700*", "0.0100"], ["degree", "0.600", "0.0200*"]]
    assert ["rwr", "1.00", "2.00"] in lines


def test_names_are_text_and_never_styles_or_escape_codes(make_run):
    text = printed(make_run({"[bold]x[/] :smile:": {"\x1b[2Jm": [0.5]}}), force_terminal=True)
    assert "[bold]x[/] :smile:" in text
    assert "\x1b[2J" not in text


@pytest.mark.parametrize(("encoding", "cell"), [("ascii", "0.600+/-0.141"), ("cp1252", "0.600 ± 0.141")])
def test_a_stream_that_is_not_unicode_gets_the_table_too(make_run, encoding, cell):
    assert cell in printed(make_run({"网络": {"a": [0.5, 0.7]}}), encoding=encoding)


def test_a_metric_that_some_results_lack_is_marked_too(make_run):
    run = make_run(
        {"d": {"a": [{"modularity": 0.4, "coverage": 0.8}, {"modularity": 0.4}]}}, about={"d": {"truth": False}}
    )
    assert ["a", "0.400 (same)*", "0.800* !1/2"] in rows(printed(run))
