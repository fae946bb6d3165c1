"""`afterturn actor-token`."""

from datetime import timedelta
from typing import Annotated

import typer

from afterturn.cli import options, output
from afterturn.cli.connection import connect
from afterturn.cli.options import Json, Yes

app = typer.Typer(help="Tokens that reach one actor's data, such as for a desktop assistant.", no_args_is_help=True)


@app.command()
def create(
    stores: Annotated[list[str], typer.Argument(help="Resource names, such as memory-stores/memories.")],
    actor: options.Actor,
    write: Annotated[bool, typer.Option("--write", help="May also change the actor's data.")] = False,
    shared: Annotated[
        list[str] | None, typer.Option("--shared-actor", help="May also read this actor's memory. Repeatable.")
    ] = None,
    ttl: Annotated[
        timedelta | None,
        typer.Option(parser=options.duration, metavar="DURATION", help="How long it works, such as 90d. Default: 1h."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Create a token for one actor, and print it this once."""
    token = connect().create_actor_token(
        actor, stores, permission="WRITE" if write else "READ", shared_actor_ids=shared or (), ttl=ttl
    )
    output.done(token, as_json, token.token)
    output.remark(f"This is {token.name}. It cannot be shown again.")


@app.command()
def delete(
    token: Annotated[str, typer.Argument(help="The token's id or name.")], yes: Yes = False, as_json: Json = False
) -> None:
    """End a token before it expires."""
    options.confirm(yes, f"Delete {token}?")
    connect().delete_actor_token(token)
    output.done({}, as_json, f"Deleted {token}.")
