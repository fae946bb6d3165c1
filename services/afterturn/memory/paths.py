"""Filtering by path."""

from afterturn.errors import InvalidArgument
from afterturn.rpc.formats import FORMATS
from afterturn.v1.options_pb2 import ENTRY_PATH


def check_filter(path_prefix: str, path: str = "") -> None:
    if path and path_prefix:
        raise InvalidArgument("Give path or path_prefix, not both.")
    # A prefix is the beginning of some path: `/`, `/notes/` and `/.` all are.
    if path_prefix and (problem := FORMATS[ENTRY_PATH](path_prefix + "x")):
        raise InvalidArgument(f"path_prefix {problem}.")
