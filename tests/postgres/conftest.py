import asyncio
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.support.api import eventually
from tests.support.replica import tcp_relay


@pytest.fixture
def open_folder():
    """PgBouncer refuses to run as root, so another user must be able to read its files."""
    with tempfile.TemporaryDirectory(prefix="afterturn-test-") as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


@pytest.fixture
def pgbouncer(postgres, database_url, open_folder):
    """Runs PgBouncer in front of a new database, and gives its URL. Keywords are settings beyond the defaults."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, "Install PgBouncer first, for example with `apt-get install pgbouncer`."

    @asynccontextmanager
    async def run(password="first", **settings):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        (open_folder / "users.txt").write_text(f'"afterturn" "{password}"\n')
        settings |= {"listen_addr": "127.0.0.1", "listen_port": port, "unix_socket_dir": ""}
        settings |= {"auth_file": open_folder / "users.txt"} | ({"user": "nobody"} if os.geteuid() == 0 else {})

        async def listens():
            with suppress(OSError):
                (await asyncio.open_connection("127.0.0.1", port))[1].close()
                return True

        async with tcp_relay(postgres) as relay:
            lines = ["[databases]", f"* = host=127.0.0.1 port={relay.port}", "[pgbouncer]"]
            lines += [f"{name} = {value}" for name, value in settings.items()]
            (open_folder / "pgbouncer.ini").write_text("\n".join(lines))
            with subprocess.Popen([program, "--quiet", open_folder / "pgbouncer.ini"]) as process:
                try:
                    await eventually(listens)
                    yield f"postgresql://afterturn:{password}@127.0.0.1:{port}{urlsplit(database_url).path}"
                finally:
                    process.kill()

    return run
