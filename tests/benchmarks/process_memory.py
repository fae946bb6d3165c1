"""A process's memory, as Linux reports it."""

import re
from pathlib import Path


def megabytes(process, figure):
    return int(re.search(rf"{figure}:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) * 1024 / 1e6


def reset_peak(process):
    Path(f"/proc/{process.pid}/clear_refs").write_text("5")
