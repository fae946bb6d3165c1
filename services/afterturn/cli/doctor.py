"""The command that checks a configuration."""

from collections.abc import Awaitable
from typing import Annotated

import typer

from afterturn.cli import output
from afterturn.errors import AfterturnError


def doctor(
    model: Annotated[str | None, typer.Option(help="The model to try.", show_default="AFTERTURN_LLM_MODEL")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Do not send the model a full window.")] = False,
) -> None:
    """Try the database, the embedder and the model as the environment configures them."""
    import uvloop

    from afterturn.local import doctor as checks

    async def check_all() -> list[bool]:
        return [
            await _report("database", checks.check_database()),
            await _report("embedder", checks.check_embedder()),
            await _report("model", checks.check_model(model, full_window=not quick)),
        ]

    if not all(uvloop.run(check_all())):
        raise typer.Exit(1)


async def _report(part: str, check: Awaitable[str]) -> bool:
    try:
        output.say(f"ok      {part}: {await check}")
    except AfterturnError as error:
        output.say(f"FAILED  {part}: {error}", "red")
        return False
    return True
