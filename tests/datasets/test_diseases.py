import pytest

from harness import Skipped
from harness_datasets.diseases import menche, ms, pathways


def test_ms_has_the_disgenet_genes_that_the_interactome_holds(data):
    dataset = ms()
    listed = set((data / "disgenet" / "MS_C0026769_entrez.DERIVED.txt").read_text().split())
    assert (len(dataset.graph), dataset.graph.edge_count) == (13_460, 141_296 - 2_869)
    assert dataset.truth.sizes.tolist() == [937]
    assert set(dataset.truth.sets()[0]) == listed & set(dataset.graph.nodes)


def test_menche_agrees_with_the_paper_s_own_counts(data):
    truth = menche().truth
    assert len(truth) == 299
    assert truth.sizes[truth.names.index("multiple sclerosis")] == 69


def test_the_rows_for_tuning_and_testing_share_no_disease_and_neither_has_ms(data):
    whole, even, odd = (pathways(rows=rows) for rows in ("all", "even", "odd"))
    assert (len(whole.graph), whole.graph.edge_count, len(whole.truth)) == (21_557, 342_353 - 3_717, 519)
    assert sorted([*even.truth.names, *odd.truth.names, "Multiple Sclerosis"]) == sorted(whole.truth.names)


@pytest.mark.parametrize("load", [ms, menche, pathways])
def test_without_its_files_a_dataset_is_skipped(load, tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_DATA_MIRROR", str(tmp_path))
    with pytest.raises(Skipped, match="lacks"):
        load()
