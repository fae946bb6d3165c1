"""Installed as `afterturn.py`: loads the server's package if that is there too, and else the client's files.

`afterturn_client.pth` alone would do, except in a folder made by `pip install --target`, where Python ignores it.
"""

import os
import sys
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path

_servers = [folder for folder in sys.path if os.access(Path(folder, "afterturn", "__main__.py"), os.R_OK)]
_spec = PathFinder.find_spec("afterturn", [*_servers, str(Path(__file__).with_name("afterturn_client"))])
sys.modules["afterturn"] = _package = module_from_spec(_spec)
_spec.loader.exec_module(_package)

if __name__ == "__main__":
    import_module("afterturn.__main__")
