import sys

from harness import compiled
from harness.core import stopwatch


def test_stands_still_for_imports_and_compilation_alone(tmp_path, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(stopwatch, "perf_counter", lambda: now[0])
    monkeypatch.setattr(sys, "clock_for_test", now, raising=False)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "slow_to_import.py").write_text("import sys\nsys.clock_for_test[0] += 100")
    double, pauses = compiled(eval("lambda x: 2 * x")), []
    assert compiled(eval("lambda: 1"))() == 1

    with stopwatch.Stopwatch(pauses.append).running() as clock:
        now[0] += 2
        import slow_to_import  # noqa: F401

        assert pauses == [True, False]
        assert double(4) == 8
        compiling = len(pauses)
        assert double(5) == 10
        now[0] += 3
    assert clock.seconds == 5
    assert 2 < compiling == len(pauses)
