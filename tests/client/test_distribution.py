"""The client's own distribution lacks nothing that its files import. `make test-install` installs it."""

import ast
import re
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "services/afterturn"
PARTS = ast.literal_eval(re.search(r"PARTS = (\(.*?\))", (ROOT / "clients/python/hatch_build.py").read_text(), re.S)[1])
SERVER, CLIENT = (
    tomllib.loads((ROOT / f"{at}/pyproject.toml").read_text())["project"] for at in (".", "clients/python")
)
# What each adapter's extra brings.
FRAMEWORKS = {
    "adk": {"google", "pydantic"},
    "claude": {"claude_agent_sdk"},
    "langgraph": {"langchain", "langchain_core", "langgraph", "ormsgpack", "pydantic"},
    "openai_agents": {"agents"},
    "pydantic_ai": {"pydantic", "pydantic_ai"},
}


def imports(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_every_import_is_shipped_or_required():
    shipped = {Path(part).stem for part in PARTS}
    required = {re.match(r"\w+", requirement)[0] for requirement in CLIENT["dependencies"]} | sys.stdlib_module_names
    for file in PACKAGE.rglob("*.py"):
        part, *below = file.relative_to(PACKAGE).with_suffix("").parts
        if part in shipped:
            allowed = required | FRAMEWORKS.get(below[0] if below else "", set())
            for top, *rest in (name.split(".") for name in imports(file)):
                assert rest[0] in shipped if top == "afterturn" else top in allowed, (file, top, rest)


def test_it_asks_for_the_same_versions_as_the_server():
    assert set(CLIENT["dependencies"]) <= set(SERVER["dependencies"])
    assert all(CLIENT[key] == SERVER[key] for key in ("optional-dependencies", "requires-python"))
