"""Takes the client's files from the server's package, so that the repository holds them once.

They get a folder of their own: if they shared paths with that package, either would overwrite or remove the other.
"""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PARTS = ("__init__.py", "adapters", "client", "errors.py", "formats", "limits.py", "py.typed")


class ClientFiles(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        # A source archive has them already.
        if not (root / "PKG-INFO").exists():
            package = root.parents[1] / "services" / "afterturn"
            build_data["force_include"] |= {str(package / part): f"afterturn_client/afterturn/{part}" for part in PARTS}
