"""The package works as it is shipped: with no checkout beside it and no development dependency."""

import subprocess
import sys
from pathlib import Path

import pytest

UV = Path(sys.executable).with_name("uv")


def wheel(folder):
    subprocess.run([UV, "build", "--quiet", "--out-dir", folder], check=True)  # By way of the source archive.
    return next(folder.glob("*.whl"))


def git_url(_folder):
    return f"git+{Path.cwd().as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_demo_runs_outside_the_checkout(tmp_path, source):
    venv = tmp_path / "venv"
    subprocess.run([UV, "venv", "--quiet", "--python", sys.executable, venv], check=True)
    install = [UV, "pip", "install", "--quiet", "--python", venv, "--constraint", "constraints.txt", source(tmp_path)]
    subprocess.run(install, check=True)
    demo = subprocess.run([venv / "bin/afterturn", "demo"], cwd=tmp_path, capture_output=True, text=True)
    assert (demo.returncode, demo.stderr) == (0, "")
    assert "peanuts" in demo.stdout.partition("Search it")[2]
