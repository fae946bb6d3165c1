import asyncio
import os
import re
import sys
from pathlib import Path

from tests.support.stack import running

DOCS = Path(__file__).parents[1] / "docs"
DAY = re.compile(r"\d{4}-\d\d-\d\d( [A-Z][a-z]{2}\b)?")


async def output_of_example(stack, page, language, *command):
    code = re.search(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)[1]
    process = await asyncio.create_subprocess_exec(
        *command,
        code.replace("127.0.0.1:50051", stack.address),
        env={**os.environ, "AFTERTURN_URL": stack.url, "AFTERTURN_TOKEN": stack.token, "no_proxy": "*"},
        stdout=asyncio.subprocess.PIPE,
    )
    printed, _ = await process.communicate()
    assert process.returncode == 0
    return printed.decode()


async def test_the_grpc_example(stack):
    printed = await output_of_example(stack, "grpc.md", "python", sys.executable, "-c")
    assert printed == '{"role": "user", "content": "Hello"}\n'


async def test_the_readme_example(database_url):
    async with running(database_url) as stack:
        printed = await output_of_example(stack, "../README.md", "python", sys.executable, "-c")
    shown = re.search(r"```\n(<recalled>.*?)```", (DOCS.parent / "README.md").read_text(), re.DOTALL)[1]
    assert DAY.sub("DAY", printed) == DAY.sub("DAY", shown)


async def test_the_curl_example(stack):
    assert (await output_of_example(stack, "api.md", "sh", "bash", "-ec")).count("I prefer email.") == 2


def test_every_link_between_pages_leads_somewhere():
    for page in [*DOCS.parent.glob("*.md"), *DOCS.glob("*.md"), *DOCS.parent.glob("clients/*/README.md")]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
