"""A clock that stands still while Python imports and numba compiles."""

import builtins
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import perf_counter
from typing import Any


class Stopwatch:
    """``on_pause`` hears True when the clock stops, and False when it runs again."""

    def __init__(self, on_pause: Callable[[bool], None] = lambda paused: None) -> None:
        self.seconds = 0.0
        self._on_pause = on_pause
        self._since, self._depth, self._lock = perf_counter(), 0, threading.Lock()

    def pause(self) -> None:
        with self._lock:
            self._depth += 1
            if self._depth == 1:
                self.seconds += perf_counter() - self._since
                self._on_pause(True)

    def resume(self) -> None:
        with self._lock:
            self._depth -= 1
            if self._depth == 0:
                self._since = perf_counter()
                self._on_pause(False)

    @contextmanager
    def running(self) -> Iterator["Stopwatch"]:
        """Time a block."""
        plain_import, hooks, listening = builtins.__import__, ExitStack(), False

        def listen_to_numba() -> None:
            nonlocal listening
            if not listening and hasattr(sys.modules.get("numba"), "__version__"):
                listening = True
                hooks.enter_context(_during_compilation(self.pause, self.resume))

        def timed_import(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
            if self._depth or _is_loaded(name, globals, fromlist, level):
                return plain_import(name, globals, locals, fromlist, level)
            self.pause()
            try:
                return plain_import(name, globals, locals, fromlist, level)
            finally:
                listen_to_numba()
                self.resume()

        with hooks:
            listen_to_numba()
            builtins.__import__, self._since = timed_import, perf_counter()
            try:
                yield self
            finally:
                builtins.__import__ = plain_import
                self.seconds += perf_counter() - self._since


def _is_loaded(name: str, scope: Any, members: Any, level: int) -> bool:
    if level:
        package = ((scope or {}).get("__package__") or "").rsplit(".", level - 1)[0]
        name = f"{package}.{name}" if name else package
    return name in sys.modules and all(member in vars(sys.modules[name]) for member in members or ())


def _during_compilation(start: Callable[[], None], end: Callable[[], None]) -> Any:
    """numba holds its compiler lock both to compile and to load from its cache."""
    from numba.core import event

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: Any) -> None:
            start()

        def on_end(self, _: Any) -> None:
            end()

    return event.install_listener("numba:compiler_lock", Listener())
