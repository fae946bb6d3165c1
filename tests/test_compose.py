from pathlib import Path

import yaml

from tests.compatibility.names import public_names

# The commands set the ports, and the rest are for clients and for `afterturn up`.
NOT_FOR_CONTAINERS = {
    *(f"AFTERTURN_{name}" for name in ("HOST", "PORT", "GRPC_PORT", "GRPC_SOCKET", "URL", "TOKEN", "SOURCE_TOKEN")),
    *(f"AFTERTURN_{name}" for name in ("DATA_DIR", "POSTGRES_CACHE_DIR", "CONDA_CHANNEL")),
}


def test_compose_passes_every_setting_on():
    settings = {line.split()[1] for line in public_names() if line.startswith("setting ")}
    compose = yaml.safe_load((Path(__file__).parents[1] / "deploy/compose.yaml").read_text())
    passed = {name for name in compose["x-afterturn"]["environment"] if name.startswith("AFTERTURN_")}
    assert passed == settings - NOT_FOR_CONTAINERS
