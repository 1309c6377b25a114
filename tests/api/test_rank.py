import subprocess
import sys

import networkx as nx
import numpy as np
import pytest

import harness
from harness.core.notes import collect_notes

CAVES = nx.connected_caveman_graph(10, 8)


def test_the_default_ranks_the_known_genes_module_first_and_says_why():
    table = harness.rank(CAVES, [2, 3, 4, 42, 43, 44], explain=12)
    assert list(table) == ["gene", "score", "rank", "evidence"]
    assert table["rank"].tolist() == list(range(1, 75))
    assert table.score.is_monotonic_decreasing
    assert set(table.gene[:10]) == {0, 1, 5, 6, 7, 40, 41, 45, 46, 47}
    for gene, evidence in zip(table.gene[:10], table.evidence, strict=False):
        assert sorted(evidence.split(";")) == (["2", "3", "4"] if gene < 8 else ["42", "43", "44"])
    assert set(table.evidence[12:]) == {""}


def test_every_missing_gene_is_named():
    absent = list(map(str, range(100, 130)))
    with collect_notes() as notes:
        table = harness.rank(CAVES, ["2", *absent], "rwr")
    assert table.attrs["missing"] == absent
    assert notes == [f"30 of 31 genes not in the network: {', '.join(absent)}"]
    assert list(table) == ["gene", "score", "rank"]


def test_symbols_reach_a_network_of_ids_and_come_back_as_given(tmp_path):
    (aliases := tmp_path / "ids.tsv").write_text("6622\tSNCA\n120892\tLRRK2\n5071\tPRKN\n")
    table = harness.rank([(6622, 120892), (120892, 5071)], ["snca"], "neighbours", aliases=aliases)
    assert table.values.tolist() == [[120892, 1, 1, "snca", "LRRK2"], [5071, 0, 2, "", "PRKN"]]
    by_id = harness.rank([(6622, 120892), (120892, 5071)], [6622], "neighbours", aliases=aliases)
    assert (by_id.evidence.tolist(), by_id.evidence_symbols.tolist()) == (["6622", ""], ["SNCA", ""])


def test_a_gene_drawn_as_a_negative_loses_nothing_by_it():
    def sulk(graph, known, negatives):
        assert len(negatives) == len(known)
        return -np.bincount(negatives, minlength=len(graph))

    assert set(harness.rank(CAVES, range(20), sulk).score) == {0}


@pytest.mark.parametrize(
    ("genes", "message"), [([], "empty"), ([500], "none of these genes"), (range(80), "none is left to rank")]
)
def test_a_list_that_leaves_nothing_to_do_is_refused(genes, message):
    with pytest.raises(harness.InputError, match=message):
        harness.rank(CAVES, genes)


def test_the_gene_list_is_never_overwritten(tmp_path):
    (genes := tmp_path / "genes.txt").write_text("1\n")
    with pytest.raises(harness.InputError, match="also an input"):
        harness.rank(CAVES, genes, out=genes)


def test_the_command_writes_the_table_and_keeps_notes_apart(tmp_path):
    (tmp_path / "ppi.tsv").write_text("A\tB\nB\tC\n")
    (tmp_path / "genes.txt").write_text("a\nZZZ\n")
    command = [sys.executable, "-c", "from harness.cli.main import main; main()", "rank", "ppi.tsv"]
    arguments = ["--genes", "genes.txt", "--method", "neighbours"]
    done = subprocess.run([*command, *arguments], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout == "gene\tscore\trank\tevidence\nB\t1.0\t1\ta\nC\t0.0\t2\t\n"
    assert "ZZZ" in done.stderr
