"""Runs the TypeScript client's own tests, which `make test-typescript` has compiled, against a real server."""

import asyncio
import os
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[2] / "clients" / "typescript"


@pytest.mark.parametrize(
    ("options", "files"),
    [([], "*.test.js"), (["--import", "./build/support/ai-6.js"], "ai-sdk.test.js")],
    ids=["everything", "version 6 of the AI SDK"],
)
async def test_in_node(stack, options, files):
    tests = sorted((PACKAGE / "build").glob(files))
    assert tests, "run make test-typescript"
    node = await asyncio.create_subprocess_exec(
        *("node", *options, "--test", "--test-reporter=spec", "--test-timeout=300000", *tests),
        cwd=PACKAGE,
        env={**os.environ, "AFTERTURN_URL": stack.url, "AFTERTURN_TOKEN": stack.token},
    )
    assert await node.wait() == 0
