import random
import subprocess
import sys

import igraph
import networkx as nx
import pandas
import pytest

import harness
from harness import InputError

BARBELL = nx.relabel_nodes(nx.barbell_graph(4, 0), dict(enumerate([10, 2, "a", (1, 2), 3.5, "10", "z", 0])))


def as_sets(modules):
    return {frozenset(module) for module in modules.sets()}


def test_each_kind_of_graph_gives_modules_under_its_own_nodes():
    nodes = list(BARBELL)
    halves = {frozenset(nodes[:4]), frozenset(nodes[4:])}
    for graph in (BARBELL, igraph.Graph.from_networkx(BARBELL), pandas.DataFrame(list(BARBELL.edges))):
        assert as_sets(harness.cluster(graph, "leiden")) == halves
    assert as_sets(harness.cluster(nx.to_scipy_sparse_array(BARBELL), "leiden")) == {
        frozenset(range(4)),
        frozenset(range(4, 8)),
    }
    assert set(harness.embed(BARBELL, dimensions=4).index) == set(nodes)
    assert harness.score(harness.cluster(BARBELL, "leiden"), halves)["micro_f1"] == 1


def test_the_callers_random_numbers_are_left_alone():
    state = random.getstate()
    harness.cluster(BARBELL, "louvain")
    assert random.getstate() == state


def test_ten_singletons_with_scattered_ids_against_two_classes():
    assert harness.score([7, 90, 3, 1000, 41, 5, 66, 8, 12, 500], [0] * 5 + [1] * 5)["micro_f1"] == pytest.approx(0.2)


def test_a_node_that_was_not_found_costs_recall():
    scores = harness.score([{1, 2}], {"1": "x", "2": "x", "3": "x", "4": "x"})
    assert (scores["precision"], scores["recall"], scores["assigned"]) == (1, 0.5, 0.5)
    with pytest.raises(InputError, match="share no node"):
        harness.score([{"a"}], [{"b"}])


def test_a_method_that_takes_no_count_comes_as_near_as_its_grid_allows():
    graph = harness.generate("football").graph
    assert len(harness.cluster(graph, "leiden", k=3)) < len(harness.cluster(graph, "leiden"))
    assert len(harness.cluster(graph, "spectral", k=3)) == 3


def test_a_script_needs_no_main_guard_and_its_own_functions_are_methods(tmp_path):
    (tmp_path / "script.py").write_text("""
import networkx as nx
import harness

print("once")
PARTS = 2

def halves(graph):
    return [node % PARTS for node in range(len(graph))]

for PARTS in (2, 3):
    scores = harness.run(datasets=nx.karate_club_graph(), truth="club", methods=[halves, "glay"], seeds=1)
    print(*scores.modules[:1], *scores.status)
""")
    for words in (
        ["script.py"],
        ["-c", (tmp_path / "script.py").read_text()],
    ):  # The second has no file, as a notebook.
        output = subprocess.check_output([sys.executable, *words], cwd=tmp_path, text=True)
        assert output.splitlines() == ["once", "2 ok ok", "3 ok ok"]
