"""The folder in which `afterturn up` keeps its database and the admin's token."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from afterturn.access.tokens import new_secret
from afterturn.db.embedded.locks import try_lock
from afterturn.db.embedded.server import FolderInUse
from afterturn.local.private_files import replacing


@contextmanager
def claim(data_dir: Path) -> Iterator[None]:
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    if (lock := try_lock(data_dir / "up.lock")) is None:
        raise FolderInUse(data_dir)
    with lock:
        yield


def kept_admin_token(data_dir: Path) -> str:
    file = data_dir / "admin-token"
    if file.exists() and (token := file.read_text().strip()):
        return token
    token = new_secret()
    with replacing(file) as draft:
        draft.write_text(token + "\n")
    return token
