from itertools import permutations

import numpy as np
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact, poisson_binom

import harness
from harness import Graph, Modules
from harness.disease.aliases import GeneIds
from harness.disease.eigenfeatures import eigenfeature, module_dendrogram
from harness.disease.enrichment import enrich
from harness.disease.examples import example_files
from harness.disease.inputs import Thresholds
from harness.disease.integration import integrate
from harness.disease.pipeline import Evidence, build_network
from harness.disease.ranking import rank_modules
from harness.disease.selection import Candidates, Clustering, disease_setting
from harness.disease.significance import locus_test, poisson_binomial_tail
from harness.disease.simulation import interacting_genes, planted, random_genes
from harness.plugins.registry import load_registry


@given(st.lists(st.floats(0, 1), min_size=1, max_size=12))
def test_the_tail_is_scipys(chances):
    counts = np.arange(len(chances) + 1)
    tails = poisson_binomial_tail(np.tile(np.array(chances)[:, None], len(counts)), counts)
    assert tails == pytest.approx(poisson_binom(chances).sf(counts - 1), abs=1e-9)


def test_a_tiny_tail_keeps_its_digits():
    assert poisson_binomial_tail(np.full((30, 1), 0.01), np.array([30]))[0] == pytest.approx(1e-60, rel=1e-9, abs=0)


def test_a_locus_counts_once_and_its_chance_is_that_of_drawing_without_replacement():
    reach = locus_test(Modules.from_sets([[0, 1, 2]], range(8)), np.ones(8, int), [np.array([0, 1, 2])])
    draws = list(permutations(range(8), 3))
    assert reach.loci.tolist() == [1]
    assert reach.p[0] == pytest.approx(sum(min(draw) < 3 for draw in draws) / len(draws))


def test_hubs_are_compared_with_hubs():
    degrees = np.repeat([50, 2], [100, 900])
    reach = locus_test(Modules.from_sets([range(50)], range(1000)), degrees, [np.array([i]) for i in range(3)])
    assert reach.p[0] == pytest.approx(0.5**3)


def test_the_fdr_is_over_all_modules_and_not_the_candidates_alone():
    graph = Graph.from_edges((i, (i + 1) % 100) for i in range(100))
    candidates = Candidates(Modules.from_sets([["0", "1"]], graph.nodes), 50, 1, None)
    table, _ = rank_modules(integrate(graph, [(None, "0"), (None, "1")]), candidates)
    assert (table.p[0], table.fdr[0]) == pytest.approx((0.02**2, 50 * 0.02**2))


def test_a_module_that_the_disease_shaped_does_no_better_than_its_counterpart():
    graph = Graph.from_edges((i, (i + 1) % 100) for i in range(100))
    disease = integrate(graph, [(None, gene) for gene in "012"])
    shaped, apart, together = (
        Candidates(Modules.from_sets(sets, graph.nodes), 10, 1, None)
        for sets in (["012"], ["05", "16", "27"], ["0123"])
    )
    assert rank_modules(disease, shaped)[0].significant[0]
    assert not rank_modules(disease, shaped, plain=rank_modules(disease, apart))[0].significant[0]
    confirmed, _ = rank_modules(disease, shaped, plain=rank_modules(disease, together))
    assert confirmed.significant[0] and confirmed.p[0] == pytest.approx(0.04**3)


def example(name):
    network, snps, eqtl = example_files(name)
    graph = harness.read_graph(network)
    return build_network(graph, Evidence(snps, [eqtl]), GeneIds(graph.nodes), Thresholds(), [])[0]


def test_alzheimers_integrates_as_published(data):
    disease = example("alzheimer")
    assert (len(disease.network), disease.network.edge_count) == (10736, 110803)
    assert (len(disease.locus_of), len(disease.snps)) == (19, 9)


def test_parkinsons_integrates_as_published_and_its_modules_get_the_authors_values(data):
    disease, folder = example("parkinson"), data / "n2vhc/PD"
    assert (len(disease.network), disease.network.edge_count) == (10912, 111038)
    assert (len(disease.locus_of), len(disease.snps)) == (248, 60)
    names, labels, links = (
        [line.split("\t") for line in (folder / name).read_text().splitlines()]
        for name in ("network/network.nodeID2name", "iteration-4/network.pred_label", "network/eqtl.edgelist.indeSNP")
    )
    assert {(snp, gene) for gene, snp in links} == set(disease.links)

    name = dict(names)
    modules = Modules.from_labels([int(label) for _, label in labels], [name[node] for node, _ in labels])
    table, _ = rank_modules(disease, Candidates(modules, 51, 4, None), published=True)
    found = {(row.nodes, row.egenes): f"{row.published_p:.2e}" for row in table.itertuples()}
    expected = {(39, 20): "2.94e-23", (33, 17): "5.62e-20", (32, 13): "7.47e-14", (126, 19): "5.45e-11"}
    assert {counts: found[counts] for counts in expected} == expected
    theirs = pandas.read_csv(folder / "iteration-4/result", sep="\t")
    assert sorted(table.published_fdr) == pytest.approx(sorted(theirs.FDR), rel=1e-6, abs=0)


@pytest.fixture(scope="module")
def made_up():
    """An interactome with hubs and its N2V-HC modules, and a disease of 20 loci with 1 to 8 genes each."""
    graph = harness.lfr(n=2000, k=12, maxk=80, mu=0.3, minc=20, maxc=80, seed=0).graph
    method = load_registry().get("method", "n2v-hc")
    setting = disease_setting(method, {"dimensions": 32, "walks": 5, "length": 30}, False)
    loci = np.repeat(np.arange(20), [1] * 12 + [2, 2, 2, 3, 3, 4, 6, 8])
    genes = np.random.default_rng(0).choice(graph.nodes, len(loci), replace=False).tolist()
    pairs = [(f"rs{locus}", gene) for locus, gene in zip(loci, genes, strict=True)]
    return integrate(graph, pairs), Clustering(graph, method, setting, 0)


@pytest.mark.parametrize("null", [random_genes, interacting_genes])
def test_at_most_a_tenth_of_null_runs_find_a_module(made_up, null):
    real, clustering = made_up
    rng = np.random.default_rng(0)
    diseases = (null(real, rng) for _ in range(100))
    assert sum(rank_modules(each, clustering.select(each.locus_of))[0].significant.any() for each in diseases) <= 10


def test_counting_genes_falls_for_genes_that_interact_inside_a_locus(made_up):
    real, clustering = made_up
    diseases = (interacting_genes(real, np.random.default_rng(seed)) for seed in range(10))
    tables = (rank_modules(each, clustering.select(each.locus_of), published=True)[0] for each in diseases)
    assert sum(table.published_fdr.min() <= 0.05 for table in tables) > 5


def test_a_module_that_six_loci_reach_is_found(made_up):
    real, clustering = made_up
    rng, hits = np.random.default_rng(0), 0
    modules = [members for members in clustering.modules.members() if 20 <= len(members) <= 100]
    for _ in range(50):
        module = modules[rng.integers(len(modules))]
        disease = planted(random_genes(real, rng), module, 6, rng)
        table, found = rank_modules(disease, clustering.select(disease.locus_of))
        hits += table.significant[found.labels[module[0]]]
    assert hits >= 40


def test_enrichment_is_fishers_one_sided_test_corrected_over_all_sets():
    sets = {f"set {i}": range(i, i + 10) for i in range(80)}
    table = enrich(Modules.from_sets([range(60)], range(200)), Modules.from_sets(sets, range(200)))
    p = fisher_exact([[10, 50], [0, 140]], alternative="greater").pvalue
    assert len(table) == 50 and set(table.overlap) == {10}
    assert (table.p[0], table.fdr[0]) == pytest.approx((p, p * 80 / 51))
    assert table.genes[0] == "0, 1, 2, 3, 4, 5, 6, 7, 8, 9"


def test_modules_are_joined_at_one_minus_the_correlation_of_their_directions():
    a, b = np.random.default_rng(0).normal(size=(2, 16))
    vectors = np.array([a, 2 * a + 1, b, 3 * b, -a, -a])
    assert np.corrcoef(eigenfeature(vectors[4:]), -a)[0, 1] == pytest.approx(1)
    merges = module_dendrogram(Modules.from_labels([0, 0, 1, 1]), vectors[:4])
    assert merges[0, 2] == pytest.approx(1 - np.corrcoef(a, b)[0, 1])
