import json

import pytest


def test_from_a_generated_graph_to_modules_scores_and_vectors(command, tmp_path):
    command("generate", "lfr", "--n", 200, "--k", 12, "--maxk", 30, "--mu", 0.1, "--minc", 15, "--out", "planted")
    command("cluster", "planted/edges.tsv", "--out", "found.tsv")
    assert (tmp_path / "found.tsv").read_text().startswith("node\tmodule")
    scores = json.loads(command("score", "found.tsv", "planted/truth.tsv", "--json").stdout)
    assert scores["micro_f1"] == scores["ami"] == pytest.approx(1)
    lines = command("embed", "planted", "--set", "dimensions=8").stdout.splitlines()
    assert (lines[0], len(lines), len(lines[1].split())) == ("200 8", 201, 9)
    table = command("run", "--methods", "leiden,glay", "--datasets", "planted", "--seeds", 2).stdout
    assert "default track" in table
    assert "planted" in table
    assert [path.name for path in tmp_path.glob("results/runs/*/table.*")] in (
        ["table.md", "table.tex"],
        ["table.tex", "table.md"],
    )


def test_ids_are_written_back_as_typed_whatever_the_hash_seed_and_threads(command, tmp_path):
    (tmp_path / "edges.txt").write_text("NA nan\nnan 007\n007 7\n7 NA\n")
    outputs = {
        command("cluster", "edges.txt", "--method", "n2v-hc", "--threads", n, env={"PYTHONHASHSEED": str(n)}).stdout
        for n in (1, 3)
    }
    assert len(outputs) == 1
    assert [line.split("\t")[0] for line in outputs.pop().splitlines()] == ["node", "7", "007", "NA", "nan"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["cluster", "absent.tsv"], "absent.tsv"),
        (["cluster", "negative.tsv"], "negative.tsv, line 2"),
        (["cluster", "edge.tsv", "--out", "edge.tsv"], "also an input"),
        (["cluster", "edge.tsv", "--method", "mcl", "--set", "leiden.resolution=2"], 'the method is "mcl"'),
        (["cluster", "edge.tsv", "--k", 3], "from 1 to 2 (the nodes"),
        (["generate", "lfr", "--n", 100, "--out", "x"], "--k and --maxk"),
        (["generate", "karate", "--out", "."], "not empty"),
        (["run", "bad.toml"], "line 1"),
        (["report", "."], "not a run folder"),
        (["check"], "not a run folder"),
        (["list", "metods"], 'Did you mean "methods"'),
    ],
)
def test_bad_input_gets_one_message_and_status_2(command, tmp_path, words, message):
    files = {"negative.tsv": "a\tb\t1\nb\tc\t-0.3\n", "edge.tsv": "a\tb\n", "bad.toml": "seeds = = 3"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    done = command(*words, status=2)
    assert done.stdout == ""
    assert done.stderr.count("error: ") == 1
    assert message in done.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_lists_a_methods_parameters(command):
    assert "inflation" in command("list", "mcl").stdout
