"""The packages work as they are shipped: with no checkout beside them and no development dependency."""

import asyncio
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

UV = Path(sys.executable).with_name("uv")
ROOT = Path(__file__).parents[2]
CLIENT = ROOT / "clients/python"
EXAMPLE = re.search(r"```python\n(.*?)```", (CLIENT / "README.md").read_text(), re.DOTALL)[1]


class Venv:
    def __init__(self, folder):
        self.folder = folder / "venv"
        subprocess.run([UV, "venv", "--quiet", "--python", sys.executable, self.folder], check=True)

    def pip(self, *arguments):
        environment = {**os.environ, "UV_CONSTRAINT": str(ROOT / "constraints.txt")}
        subprocess.run([UV, "pip", *arguments, "--quiet", "--python", self.folder], check=True, env=environment)

    def run(self, program, *arguments, **variables):
        command, environment = [self.folder / "bin" / program, *arguments], os.environ | variables
        done = subprocess.run(command, cwd=self.folder.parent, env=environment, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    def home_of_the_client(self, **variables):
        code = "from afterturn import Client; import afterturn.adapters.tools as tools; print(tools.__file__)"
        return Path(self.run("python", "-c", code, **variables)).parents[2].name


@pytest.fixture
def venv(tmp_path):
    return Venv(tmp_path)


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    def wheel(project):
        folder = tmp_path_factory.mktemp("dist")
        subprocess.run([UV, "build", "--quiet", "--out-dir", folder, project], check=True)  # By way of the sdist.
        return next(folder.glob("*.whl"))

    return {
        "server wheel": wheel(ROOT),
        "server git": f"git+{ROOT.as_uri()}",
        "server editable": f"--editable={ROOT}",
        "client wheel": wheel(CLIENT),
        "client git": f"git+{ROOT.as_uri()}#subdirectory=clients/python",
    }


@pytest.mark.parametrize("source", ["server wheel", "server git"])
def test_the_demo_runs_outside_the_checkout(venv, sources, source):
    venv.pip("install", sources[source])
    assert "peanuts" in venv.run("afterturn", "demo").partition("Read the memory")[2]


@pytest.mark.parametrize("source", ["client wheel", "client git"])
async def test_the_client_is_light_and_runs_its_example(venv, sources, source, stack):
    venv.pip("install", "--compile-bytecode", sources[source])
    assert sum(file.stat().st_size for file in (venv.folder / "lib").rglob("*")) < 30e6
    variables = {"AFTERTURN_URL": stack.url, "AFTERTURN_TOKEN": stack.token}
    assert "peanuts" in await asyncio.to_thread(venv.run, "python", "-c", EXAMPLE, **variables)


@pytest.mark.parametrize("source", ["server wheel", "server editable"])
def test_both_together_and_each_without_the_other(venv, sources, source):
    venv.pip("install", sources[source])
    venv.pip("install", sources["client wheel"])
    assert venv.home_of_the_client() != "afterturn_client"
    assert "import" in venv.run("python", "-m", "afterturn", "--help")
    venv.pip("uninstall", "afterturn-client")
    assert venv.home_of_the_client() != "afterturn_client"
    venv.pip("install", sources["client wheel"])
    venv.pip("uninstall", "afterturn")
    assert venv.home_of_the_client() == "afterturn_client"


def test_the_client_in_a_plain_folder(venv, sources, tmp_path):
    venv.pip("install", "--target", tmp_path / "bundle", sources["client wheel"])
    assert venv.home_of_the_client(PYTHONPATH=str(tmp_path / "bundle")) == "afterturn_client"


def test_a_type_checker_reads_the_client(venv, sources, tmp_path):
    venv.pip("install", sources["client wheel"])
    code = "import afterturn; reveal_type(afterturn.BlockingClient().get_caller())"
    mypy = [sys.executable, "-m", "mypy", "--python-executable", venv.folder / "bin/python", "-c", code]
    assert "types.Principal" in subprocess.run(mypy, cwd=tmp_path, capture_output=True, text=True).stdout
