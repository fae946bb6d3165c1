"""The progress bar of long commands."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from afterturn.cli import output

Update = Callable[[int, int, str], None]


@contextmanager
def progress_bar(title: str) -> Iterator[Update]:
    """Gives `update(done, total, detail)`; a total of 0 is unknown. It draws on a terminal only, and leaves nothing."""
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn(title), BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    console = output.console(stderr=True)
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total, detail: bar.update(task, completed=done, total=total or None, description=detail)
