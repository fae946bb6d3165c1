"""Coverage-guided fuzzing of each parser, for an equal share of the time. A finding is saved as crash-*."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["afterturn", "afterturn_gateway"]):
    from tests.support.parser_checks import CHECKS


def fuzz(name, seconds):
    with tempfile.TemporaryDirectory() as corpus:
        for number, sample in enumerate(CHECKS[name].samples):
            Path(corpus, str(number)).write_bytes(sample)
        flags = [f"-max_total_time={seconds}", "-timeout=10", "-max_len=2048", "-verbosity=0", "-print_final_stats=1"]
        atheris.Setup([sys.argv[0], corpus, *flags], CHECKS[name])
        atheris.Fuzz()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=120)
    parser.add_argument("--only", choices=CHECKS)
    options = parser.parse_args()
    if options.only:
        fuzz(options.only, options.seconds)
    # libFuzzer ends its process, so each parser gets its own.
    share = str(max(1, options.seconds // len(CHECKS)))
    command = [sys.executable, "-m", __spec__.name, "--seconds", share, "--only"]
    failed = [name for name in CHECKS if subprocess.run([*command, name]).returncode]
    sys.exit(f"findings in: {', '.join(failed)}" if failed else 0)
