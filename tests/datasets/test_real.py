import pytest

from harness import InputError, Skipped, read_graph, read_modules
from harness.plugins.registry import load_registry
from harness_datasets import complexes, real, real_more


def shape(dataset):
    graph = dataset.graph
    return len(graph), graph.edge_count, len(dataset.truth), graph.directed, graph.weighted


def test_suites():
    suites = {name: {plugin.name for plugin in plugins} for name, plugins in load_registry().suites().items()}
    assert suites["real"] == {"karate", "dolphins", "ukfaculty", "polbooks", "football", "cora"}
    assert suites["real-more"] == {"email-eu-core", "polblogs"}
    assert suites["complexes"] == {"collins", "gavin", "krogan-core", "krogan-extended"}


def test_bundled_networks_need_no_download(monkeypatch, tmp_path):
    monkeypatch.setenv("HARNESS_DATA_MIRROR", str(tmp_path))
    assert shape(real.karate()) == (34, 78, 2, False, True)
    assert real.karate().truth.sizes.tolist() == [16, 18]
    assert shape(real.polbooks()) == (105, 441, 3, False, False)
    assert shape(real.football()) == (115, 613, 12, False, False)
    assert shape(real.cora()) == (2708, 5278, 7, False, False)
    with pytest.raises(Skipped):
        real.dolphins()


@pytest.mark.parametrize("name", ["polbooks", "football", "cora"])
def test_bundled_networks_equal_an_independent_copy(data, name):
    dataset, path = getattr(real, name)(), data / "graphs" / f"{name}.gml"
    assert dataset.graph.digest == read_graph(path).digest
    assert dataset.truth.sets() == read_modules(path).sets()


def test_downloaded_networks(data):
    assert shape(real.dolphins()) == (62, 159, 2, False, False)
    assert shape(faculty := real.ukfaculty()) == (81, 817, 4, True, True)
    assert faculty.truth.sizes.tolist() == [33, 27, 19, 2]
    assert shape(real_more.email_eu_core()) == (1005, 25571 - 642, 42, True, False)
    assert shape(real_more.polblogs()) == (1490, 19025 - 3, 2, True, False)
    assert len(real_more.polblogs(largest_component=True).graph) == 1222


@pytest.mark.parametrize(
    ("name", "size"), [("collins", 1622), ("gavin", 1855), ("krogan_core", 2708), ("krogan_extended", 3672)]
)
def test_complexes_are_those_with_three_proteins_in_the_network(data, name, size):
    dataset = getattr(complexes, name)()
    lines = (data / "complexes/CYC2008_complexes.txt").read_text().splitlines()
    present = [sorted(dataset.graph.positions.keys() & line.split()) for line in lines]
    assert len(dataset.graph) == size
    assert sorted(dataset.truth.sets()) == sorted(members for members in present if len(members) >= 3)
    with pytest.raises(InputError, match="min_size"):
        getattr(complexes, name)(min_size=0)
