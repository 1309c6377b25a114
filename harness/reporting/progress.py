"""The progress bar, on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

_LOG_SECONDS = 30


@contextmanager
def progress_bar(show: bool) -> Iterator[Callable[[float], None]]:
    """A function to tell the share that is done. In a log, the bar is a line every half minute."""
    if show and sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress, TimeElapsedColumn

        columns = (*Progress.get_default_columns()[:-1], TimeElapsedColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
            task = bar.add_task("running", total=1)
            yield lambda share: bar.update(task, completed=share)
        return
    last = monotonic()

    def log(share: float) -> None:
        nonlocal last
        if show and monotonic() - last > _LOG_SECONDS:
            last = monotonic()
            print(f"{share:.0%} done", file=sys.stderr)

    yield log
