"""What `afterturn up` and `afterturn demo` do, and what they tell the person who ran them."""

import asyncio
import signal
import tempfile
from collections.abc import Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any

from rich.console import Console

from afterturn.db.embedded.children import if_killed
from afterturn.local.running import RunningStack, announce
from afterturn.local.settings import LocalSettings
from afterturn.local.stack import LocalStack, local_stack


async def until_signal(command: Coroutine[Any, Any, None]) -> None:
    """Ctrl-C or SIGTERM cancels the command, also while it is still starting."""
    task = asyncio.create_task(command)
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    with suppress(asyncio.CancelledError):
        await task


async def up(data_dir: Path, settings: LocalSettings) -> None:
    async with local_stack(data_dir, settings) as stack:
        # A token that came from the environment must not end up in a log.
        await _serve(stack, "$AFTERTURN_ADMIN_TOKEN" if settings.admin_token else stack.admin_token, data_dir)


async def demo(port: int, keep_serving: bool) -> None:
    from afterturn.client import Client  # `up` should not carry the client.
    from afterturn.local.demo import Tour

    # Whatever the environment says, the demo never touches a real database.
    unset = dict.fromkeys(("database_url", "access_database_url", "admin_token", "tls_cert_file", "tls_key_file"))
    settings = LocalSettings.load(host="127.0.0.1", port=port, grpc_port=0, **unset)
    console = Console(highlight=False, soft_wrap=True)
    console.print("Starting a temporary Afterturn. The first start downloads Postgres and a small model.")
    with tempfile.TemporaryDirectory(prefix="afterturn-demo-") as folder, if_killed("rm", "-rf", folder):
        async with local_stack(Path(folder), settings) as stack:
            async with Client(stack.url, token=stack.admin_token) as client:
                await Tour(client, console).run()
            if keep_serving:
                await _serve(stack, stack.admin_token, "temporary")
            else:
                console.print("\nNext: `afterturn demo --serve` adds the console, and `afterturn up` keeps its data.")


async def _serve(stack: LocalStack, shown_token: str, data: Path | str) -> None:
    banner = f"""
Afterturn is ready. Ctrl-C stops it.

  Console  {stack.url}/console/
  REST     {stack.url}
  gRPC     {stack.grpc_address}
  Token    {shown_token}
  Data     {data}

  curl -H "Authorization: Bearer {shown_token}" {stack.url}/api/2.0/agents/session-stores

For the Python client:

  export AFTERTURN_URL={stack.url} AFTERTURN_TOKEN={shown_token}
"""
    with announce(RunningStack(stack.url, stack.admin_token)):
        print(banner, flush=True)
        await stack.serve_until_stopped()
