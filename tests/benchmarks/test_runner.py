"""What the harness itself costs: start-up, overhead, the cache and memory."""

import pickle
import subprocess
import sys
from itertools import count
from pathlib import Path
from time import perf_counter

import pandas
import psutil
import pytest
from scipy.sparse import csr_matrix

import harness
from harness.core.threads import core_count

EIGHT = "n2v-hc,ap,hc,mcl,spectral,mcode,glay,leiden"


@pytest.mark.parametrize("word", ["--help", "list"])
def test_start_up(race, python, word):
    race(
        f"`harness {word}`",
        ours=python("-m", "harness", word),
        peers={"`import pandas`": python("-c", "import pandas")},
    )


def test_eight_methods_against_a_plain_script(race, command, python, tmp_path):
    made = [harness.generate(f"lfr-{size}", seed=seed) for size in (100, 500, 1000, 2000) for seed in range(5)]
    graphs = [(csr_matrix(each.graph.undirected().adjacency, copy=True), len(each.truth)) for each in made]
    (tmp_path / "graphs").write_bytes(pickle.dumps(graphs))
    caches = ({"HARNESS_CACHE": str(tmp_path / str(number))} for number in count())
    race(
        "`harness run`, eight methods",
        "`lfr`, five seeds",
        ours=lambda: command("run", "--methods", EIGHT, "--datasets", "lfr", env=next(caches)),
        peers={"a plain script": python(Path(__file__).with_name("plain_script.py"), tmp_path / "graphs")},
    )


def test_overhead_and_cached_rerun(command, tmp_path, empty_cache):
    command("run", "--datasets", "lfr-100", "--seeds", 1, "--fresh", "--first-seed", 99)  # Compiles.
    walls = []
    for folder in ("first", "again"):
        start = perf_counter()
        command("run", "--methods", "all", "--datasets", "lfr", "--out", folder)
        walls.append(perf_counter() - start)
    own = pandas.read_csv(tmp_path / "first" / "scores.csv").seconds.sum() / core_count()
    print(f"\nmethods {own:.1f} s per core; first run {walls[0]:.1f} s (+{walls[0] / own - 1:.0%});", end=" ")
    print(f"cached {walls[1]:.1f} s ({walls[1] / walls[0]:.0%} of the first)")
    assert (tmp_path / "first" / "scores.csv").read_bytes() == (tmp_path / "again" / "scores.csv").read_bytes()


def test_ten_thousand_tiny_jobs_run_in_flat_memory(plugin, tmp_path):
    path = plugin("@method('tiny')\ndef tiny(graph):\n return [0] * len(graph)")
    peaks = []
    for seeds in (1000, 10_000):
        words = [
            "run",
            "--methods",
            "tiny",
            "--datasets",
            "karate",
            "--plugins",
            path,
            "--seeds",
            str(seeds),
            "--fresh",
        ]
        run, peak = psutil.Popen([sys.executable, "-m", "harness", *words], cwd=tmp_path, stdout=subprocess.DEVNULL), 0
        while run.poll() is None:
            peak = max(peak, run.memory_info().rss / 2**20)
            psutil.wait_procs([run], timeout=0.05)
        peaks.append(peak)
    print(f"\npeak memory: {peaks[0]:.0f} MB for 1,000 jobs, {peaks[1]:.0f} MB for 10,000")
    assert peaks[1] < 1.2 * peaks[0]
