"""Writes the typed Python stubs of the protos under the given folder. `make generate` runs it."""

import sys
from importlib.resources import files
from pathlib import Path

from google.api import annotations_pb2
from grpc_tools import protoc

PROTOS = Path(__file__).parent


def generate(target: Path) -> int:
    package = target / "afterturn" / "v1"
    package.mkdir(parents=True, exist_ok=True)
    for stale in package.glob("*_pb2*"):
        stale.unlink()
    (package / "__init__.py").write_text('"""Generated from protos/afterturn/v1 by `make generate`."""\n')
    includes = [PROTOS, Path(annotations_pb2.__file__).parents[2], files("grpc_tools") / "_proto"]
    return protoc.main(
        [
            "protoc",
            *(f"--proto_path={include}" for include in includes),
            f"--python_out={target}",
            f"--grpc_python_out={target}",
            f"--mypy_out=quiet:{target}",
            f"--mypy_grpc_out=quiet:{target}",
            # Stubs drop comments. The OpenAPI document is written from this file, and buf checks it.
            "--include_imports",
            "--include_source_info",
            f"--descriptor_set_out={package / 'descriptors.binpb'}",
            *sorted(str(proto) for proto in PROTOS.glob("afterturn/v1/*.proto")),
        ]
    )


if __name__ == "__main__":
    sys.exit(generate(Path(sys.argv[1])))
