import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from afterturn.db.embedded import embedded_postgres
from tests.support.stack import create_database, running

# A developer's own settings must not reach the servers under test, nor third-party telemetry leave them.
for name in [name for name in os.environ if name.startswith(("AFTERTURN_", "OTEL_"))]:
    del os.environ[name]
os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", OPENAI_AGENTS_DISABLE_TRACING="1", LANGSMITH_TRACING="false")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
async def postgres():
    """Shared by all tests. One that stops or crashes Postgres starts its own."""
    with tempfile.TemporaryDirectory(prefix="afterturn-test-") as folder:
        async with embedded_postgres(Path(folder) / "postgres", fsync="off", max_connections="300") as server:
            yield server


@pytest.fixture
async def database_url(postgres):
    return await create_database(postgres)


@pytest.fixture(scope="session")
async def stack(postgres):
    """Every role with default settings. Tests share it, and keep apart by making their own stores."""
    async with running(await create_database(postgres)) as shared:
        yield shared


@pytest.fixture
def rest(stack):
    return stack.rest


@pytest.fixture(params=["rest", "grpc"])
def api(request, stack):
    """Runs the test over each transport."""
    return getattr(stack, request.param)


@pytest.fixture
async def sessions(stack):
    return await stack.rest.session_store()


@pytest.fixture
async def memory(stack):
    return await stack.rest.memory_store()
