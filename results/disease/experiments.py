"""How often `harness modules` is wrong, and how near its published form comes to the paper.

    python results/disease/experiments.py [calibration] [published-null] [published-form]

Each experiment writes the table of its name beside this file. A run is everything after the input files are read:
integration, modules, selection, test and correction.
"""

import os
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas

import harness
from harness.core.threads import use_threads
from harness.disease.aliases import GeneIds
from harness.disease.examples import EXAMPLES, example_files
from harness.disease.inputs import Thresholds
from harness.disease.pipeline import Evidence, build_network
from harness.disease.ranking import rank_modules
from harness.disease.result import write_frame
from harness.disease.selection import MOST_ROUNDS, Clustering, disease_setting
from harness.disease.simulation import interacting_genes, planted, random_genes
from harness.plugins.registry import load_registry

METHOD = load_registry().get("method", "n2v-hc")
SEEDS, RUNS, PUBLISHED_RUNS = 5, 100, 10
SCENARIOS = ("random genes", "interacting genes", "six planted loci")


@cache
def real(name):
    network, snps, eqtl = example_files(name)
    graph = harness.read_graph(network)
    return build_network(graph, Evidence(snps, [eqtl]), GeneIds(graph.nodes), Thresholds(), [])[0]


@cache
def interactome_modules(seed):
    return Clustering(real("parkinson").interactome, METHOD, disease_setting(METHOD, {}, False), seed)


def as_published(disease, seed):
    clustering = Clustering(disease.network, METHOD, disease_setting(METHOD, {}, True), seed)
    candidates = clustering.select(disease.locus_of, MOST_ROUNDS)
    return (*rank_modules(disease, candidates, published=True), candidates.rounds)


def made_up(scenario, run):
    """A disease on Parkinson's loci, and the genes planted in it."""
    rng = np.random.default_rng([run, SCENARIOS.index(scenario)])
    disease = (interacting_genes if scenario == "interacting genes" else random_genes)(real("parkinson"), rng)
    if scenario != "six planted loci":
        return disease, set()
    modules = [each for each in interactome_modules(run % SEEDS).modules.members() if 20 <= len(each) <= 100]
    changed = planted(disease, modules[rng.integers(len(modules))], 6, rng)
    return changed, changed.locus_of.keys() - disease.locus_of.keys()


def called(significant, modules, genes):
    """Whether any module is significant; if genes were planted, one that holds most of them."""
    held = (nodes for nodes, hit in zip(modules.sets(), significant, strict=True) if hit)
    return any(not genes or 2 * len(genes.intersection(nodes)) > len(genes) for nodes in held)


def calibration():
    """Modules of the interactome alone, whose embedding no disease changes: each of five seeds serves 20 runs."""
    for scenario in SCENARIOS:
        hits = 0
        for run in range(RUNS):
            disease, genes = made_up(scenario, run)
            table, modules = rank_modules(disease, interactome_modules(run % SEEDS).select(disease.locus_of))
            hits += called(table.significant, modules, genes)
        yield {"scenario": scenario, "runs": RUNS, "runs_with_hit": hits}


def published_null():
    """The paper's steps, with a new embedding in every run, under its test and under the unconfirmed locus test."""
    for scenario in SCENARIOS[:2]:
        for run in range(PUBLISHED_RUNS):
            table, _, _ = as_published(made_up(scenario, run)[0], run)
            yield {
                "scenario": scenario,
                "seed": run,
                "locus_test_hit": bool(table.significant.any()),
                "published_significant": int((table.published_fdr <= 0.05).sum()),
                "least_published_p": float(f"{table.published_p.min():.2g}"),
            }


def published_form():
    """The real diseases, in the paper's form (with the unconfirmed locus test) and in the default one."""
    for name in EXAMPLES:
        for seed in range(SEEDS):
            table, modules, rounds = as_published(disease := real(name), seed)
            default, _ = rank_modules(disease, interactome_modules(seed).select(disease.locus_of))
            yield {
                "disease": name,
                "seed": seed,
                "candidates": len(table),
                "nodes": modules.memberships,
                "rounds": rounds,
                "published_significant": int((table.published_fdr <= 0.05).sum()),
                "locus_test_significant": int(table.significant.sum()),
                "default_candidates": len(default),
                "default_significant": int(default.significant.sum()),
                "default_least_p": float(f"{default.p.min():.2g}"),
            }


if __name__ == "__main__":
    experiments = {"calibration": calibration, "published-null": published_null, "published-form": published_form}
    for name in sys.argv[1:] or experiments:
        rows = []
        with use_threads(int(os.environ.get("OMP_NUM_THREADS", 0)) or None):
            for row in experiments[name]():
                rows.append(row)
                print(*row.values(), sep="\t", flush=True)
        write_frame(pandas.DataFrame(rows), Path(__file__).with_name(f"{name}.tsv"))
