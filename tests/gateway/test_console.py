import posixpath
import re

import pytest
from yarl import URL


@pytest.fixture
def fetch(stack):
    """A request without a token, with its target as written."""

    async def request(target, verb="GET"):
        url = URL(stack.url + target, encoded=True)
        async with stack.rest.transport.http.request(verb, url, allow_redirects=False) as response:
            response.body = await response.text()
            return response

    return request


@pytest.mark.parametrize(
    "name",
    ["", "memory-pipelines", "session-stores/chats/sessions/a:b.js", "session-stores/chats/sessions/50%25%C3%A1"],
)
async def test_every_resource_name_gets_the_page_under_a_strict_policy(fetch, name):
    response = await fetch(f"/console/{name}")

    assert (response.status, response.content_type) == (200, "text/html")
    assert "<title>Afterturn</title>" in response.body
    policy = dict(directive.split(maxsplit=1) for directive in response.headers["Content-Security-Policy"].split("; "))
    assert set(policy.values()) == {"'none'", "'self'", "'script'"}
    assert policy["default-src"] == policy["frame-ancestors"] == policy["trusted-types"] == "'none'"
    assert response.headers["X-Content-Type-Options"] == "nosniff"
    assert response.headers["Referrer-Policy"] == "no-referrer"


async def test_every_file_that_the_page_needs_is_served_with_its_type(fetch):
    types = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
    needed = re.findall(r'(?:href|src)="([^"]+)"', (await fetch("/console/")).body)
    for path in needed:
        response = await fetch(path)
        assert (response.status, response.content_type) == (200, types[path.rpartition(".")[2]]), path
        imports = re.findall(r' from "(.+)";', response.body)
        needed += {posixpath.normpath(f"{path}/../{relative}") for relative in imports} - set(needed)

    assert "/console/static/memory/diff.js" in needed


@pytest.mark.parametrize("path", ["missing.js", "../__init__.py", "%2e%2e/__init__.py", "ui"])
async def test_nothing_else_is_served_as_a_file(fetch, path):
    assert (await fetch(f"/console/static/{path}")).status == 404


async def test_the_bare_address_redirects_and_only_reading_is_allowed(fetch):
    assert (await fetch("/console")).headers["Location"] == "/console/"
    assert (await fetch("/console/", "HEAD")).status == 200
    assert (await fetch("/console/", "POST")).status == 405
