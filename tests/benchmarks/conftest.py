"""Each case times the harness and its peers in one run. The ratios are printed at the end, as a Markdown table."""

from time import perf_counter

import pytest

LONG_SECONDS = 5
"""A call that takes longer than this is measured once, since warming up and noise hardly matter to it."""

RESULTS = pytest.StashKey[list]()


def seconds(call):
    start = perf_counter()
    call()
    return perf_counter() - start


def best_of(call, rounds):
    first = seconds(call)
    return first if first > LONG_SECONDS else min(first, *(seconds(call) for _ in range(rounds)))


@pytest.fixture
def race(benchmark, request):
    def run(name, *, ours, peers, rounds=3, warm_up=True):
        if warm_up:  # Compiles.
            ours()
        benchmark.pedantic(ours, rounds=rounds)
        own = benchmark.stats.stats.min
        times = {peer: best_of(call, rounds) for peer, call in peers.items()}
        benchmark.extra_info.update(peers=times, ratios={peer: time / own for peer, time in times.items()})
        request.config.stash.setdefault(RESULTS, []).append((name, own, times))

    return run


def pytest_terminal_summary(terminalreporter, config):
    terminalreporter.write_line("| case | harness (s) | peer | peer (s) | times as fast |\n|---|--:|---|--:|--:|")
    for name, own, times in config.stash.get(RESULTS, []):
        for peer, time in times.items() or [("", None)]:
            against = f"{time:.3g} | {time / own:.3g}" if time else " | "
            terminalreporter.write_line(f"| {name} | {own:.3g} | {peer} | {against} |")
