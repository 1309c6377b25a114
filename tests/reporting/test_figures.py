from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import leaves_list, linkage

from harness.core.graph import Graph
from harness.reporting.axes import Axes, linear, swept
from harness.reporting.dendrograms import draw_dendrogram, leaf_order
from harness.reporting.networks import draw_graph, layout
from harness.reporting.plots import Point, scatter_plot
from harness.reporting.rankings import cliques, time_figures
from harness.reporting.svg import colour, text_width
from harness.reporting.sweeps import dataset_sweeps, method_sweeps
from harness.reporting.tracks import tracks_of


def marks(drawing, tag):
    return list(ElementTree.fromstring(str(drawing)).iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def words(drawing, tag="text"):
    return [mark.text for mark in marks(drawing, tag)]


@given(st.lists(st.floats(-1e6, 1e6).map(lambda value: round(value, 6)), min_size=1, max_size=5))
def test_a_linear_scale_holds_its_values_under_distinct_true_ticks(values):
    scale = linear(values)
    assert all(-1e-6 <= scale.share(value) <= 1 + 1e-6 for value in values)
    assert 2 <= len(set(scale.ticks.values())) == len(scale.ticks) <= 9
    assert all(float(name.replace(",", "")) == pytest.approx(value) for value, name in scale.ticks.items())


@pytest.mark.parametrize(
    "values",
    [["0.1", "0.2", "0.3"], ["64", "128", "256"], ["0", "1", "2"], ["svm", "forest", "none"], ["1", "5", "inf"]],
)
def test_even_steps_ratios_and_words_are_evenly_spaced(values):
    assert np.diff([swept(values).share(value) for value in values]) == pytest.approx([0.44, 0.44])


def test_a_layout_keeps_two_cliques_apart():
    graph = Graph.from_edges([*combinations(range(5), 2), *combinations(range(5, 10), 2), (4, 5)])
    points = layout(graph)
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    assert max(distances[:5, :5].max(), distances[5:, 5:].max()) < distances[:4, 6:].min()


@given(st.integers(1, 8), st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)).filter(lambda e: e[0] != e[1])))
def test_every_node_of_any_graph_is_drawn_within_the_picture(size, edges):
    graph = Graph.from_edges(edges, nodes=range(size), directed=True)
    labels = np.arange(len(graph)) % 3 - 1
    circles = marks(draw_graph(graph, labels, size=100), "circle")
    assert [circle.get("fill") for circle in circles] == [colour(label) for label in labels]
    assert all(0 < float(circle.get(axis)) < 100 for circle in circles for axis in ("cx", "cy"))


def test_leaves_are_in_scipys_order_even_in_a_chain_too_deep_for_recursion():
    for points in (np.random.default_rng(0).random((40, 3)), np.arange(1500.0)[:, None] ** 2):
        merges = linkage(points, "single")
        assert leaf_order(merges) == leaves_list(merges).tolist()


def test_a_band_follows_the_leaves_so_that_a_branch_is_one_block():
    merges = linkage([[0.0], [10.0], [0.1], [10.2]], "average")
    bands = marks(draw_dendrogram(merges, {"found": [0, 1, 0, 1]}), "path")[1:]
    assert [(band.get("fill"), band.get("d").count("M")) for band in bands] == [(colour(0), 1), (colour(1), 1)]


@given(st.lists(st.integers(1, 20), min_size=1, max_size=9), st.integers(1, 9))
def test_a_bar_joins_two_methods_exactly_if_they_are_within_the_critical_difference(ranks, difference):
    ranks.sort()
    bars = cliques(np.array(ranks), difference)
    for i, j in combinations(range(len(ranks)), 2):
        assert any(start <= i and j <= end for start, end in bars) == (ranks[j] - ranks[i] < difference)


def test_the_names_of_points_in_one_spot_do_not_overlap():
    names, axes = [f"method-{i}" for i in range(16)], Axes(linear([0, 1]), linear([0, 1]), 560, 320)
    drawing = scatter_plot(axes, dict.fromkeys(range(16), Point(0.5, 1.0)), names, "x", "y")
    labels = [mark for mark in marks(drawing, "text") if mark.text in names]
    assert len(labels) == 16
    for one, other in combinations(labels, 2):
        dx, dy = (abs(float(one.get(axis)) - float(other.get(axis))) for axis in "xy")
        assert dy >= 12 or (dx >= 16 and one.get("text-anchor") != other.get("text-anchor")) or dx > text_width(*names)


def test_a_method_that_lacks_a_dataset_is_named_and_not_drawn_against_time(make_run):
    run = make_run({"easy": {"a": [1.0], "b": [1.0]}, "hard": {"a": [0.2], "b": ["memory"]}})
    (figure,) = time_figures(tracks_of(run)[0])
    assert {"a", "b"} & set(words(figure.drawing)) == {"a"}
    assert figure.caption.endswith(": b.")


def sweeps(make_run, params, variants=None):
    about = {
        label: {"params": values, "name": label.split("[")[0], "variant": {key: values[key] for key in variants or ()}}
        for label, values in params.items()
    }
    run = make_run({label: {"m": [0.1 * (i + 1)]} for i, label in enumerate(params)}, about=about)
    return list(dataset_sweeps(tracks_of(run)[0], run.info["datasets"]))


def test_datasets_that_differ_only_in_mixing_make_a_curve_in_order(make_run):
    params = {"c": {"n": 9, "mu": 0.8}, "a": {"n": 9, "mu": 0.1}, "larger": {"n": 99, "mu": 0.3}, "karate": {}}
    (figure,) = sweeps(make_run, params)
    assert figure.title == "Score against mixing (mu), default track"
    assert words(figure.drawing, "title") == ["m: 0.200", "m: 0.100"]


def test_equal_mixings_of_edges_and_weights_make_one_curve(make_run):
    assert len(sweeps(make_run, {str(mu): {"mu": mu, "muw": mu} for mu in (0.1, 0.2)})) == 1


def test_two_swept_parameters_of_a_dataset_give_a_panel_per_value_of_the_other(make_run):
    params = {f"lfr[n={n},mu={mu}]": {"n": n, "mu": mu} for n in (100, 200) for mu in (0.1, 0.2)}
    by_mu, by_n = sweeps(make_run, params, ["n", "mu"])
    assert {"lfr[n=100]", "lfr[n=200]"} <= set(words(by_mu.drawing))
    assert words(by_n.drawing, "title") == ["m: 0.100", "m: 0.300", "m: 0.200", "m: 0.400"]


def test_two_swept_parameters_of_a_method_give_a_line_per_value_of_the_other(make_run):
    methods = {("svm", f"p={p},q={q}"): [{"auroc": p / 100 + q}] for p in (20, 2) for q in (0.1, 0.01)}
    by_p, by_q = method_sweeps(tracks_of(make_run({"ms": methods | {"rwr": [{"auroc": 0.7}]}}, task="genes"))[0])
    assert words(by_p.drawing, "title") == [
        "svm[q=0.1]: 0.120",
        "svm[q=0.1]: 0.300",
        "svm[q=0.01]: 0.030",
        "svm[q=0.01]: 0.210",
    ]
    assert {"svm[p=2]", "svm[p=20]", "q", "AUROC"} <= set(words(by_q.drawing))


def test_a_sweep_of_hundreds_of_values_is_one_readable_curve(make_run):
    (track,) = tracks_of(make_run({"d": {("m", f"x={x}"): [x / 300] for x in range(300)}}))
    (figure,) = method_sweeps(track)
    assert len(words(figure.drawing, "title")) == 300
    assert figure.drawing.width < 900
    assert not list(time_figures(track))
