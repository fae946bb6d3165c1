"""`afterturn principal`, `afterturn token` and `afterturn status`."""

from datetime import timedelta
from typing import Annotated

import typer

from afterturn.cli import options, output
from afterturn.cli.connection import connect
from afterturn.cli.options import Json, Limit, Principal, Yes

app = typer.Typer(help="The people and programs that may call the server. For admins.", no_args_is_help=True)
token_app = typer.Typer(help="A principal's tokens. For admins.", no_args_is_help=True)


def status(as_json: Json = False) -> None:
    """Show which server the commands talk to, and as whom."""
    client = connect()
    caller = client.get_caller()
    fields = {"server": client.url, "principal": caller.name, "admin": caller.admin}
    output.details({"url": client.url, "principal": caller}, as_json, fields)


@app.command()
def create(
    principal: Principal,
    user: Annotated[bool, typer.Option("--user", help="A person, not a program.")] = False,
    admin: Annotated[bool, typer.Option("--admin", help="May manage principals, stores and pipelines.")] = False,
    as_json: Json = False,
) -> None:
    """Create a principal."""
    created = connect().create_principal(principal, principal_type="USER" if user else "SERVICE_PRINCIPAL", admin=admin)
    output.done(created, as_json, f"Created {created.name}. It needs a token: afterturn token create {created.name}")


@app.command("list")
def list_principals(limit: Limit = None, as_json: Json = False) -> None:
    """List the principals."""
    output.table(
        connect().list_principals(limit=limit),
        as_json,
        lambda found: {
            "name": found.name,
            "type": found.principal_type.lower().replace("_", " "),
            "admin": found.admin,
            "created": found.create_time,
        },
        empty="No principals.",
    )


@app.command()
def delete(principal: Principal, yes: Yes = False, as_json: Json = False) -> None:
    """Delete a principal with its tokens and grants."""
    options.confirm(yes, f"Delete {principal} with its tokens and grants?")
    connect().delete_principal(principal)
    output.done({}, as_json, f"Deleted {principal}.")


@token_app.command("create")
def create_token(
    principal: Principal,
    ttl: Annotated[
        timedelta | None,
        typer.Option(parser=options.duration, metavar="DURATION", help="How long it works, such as 90d."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Create a token, and print it this once."""
    token = connect().create_token(principal, ttl=ttl)
    output.done(token, as_json, token.token)
    output.remark(f"This is {token.name}. It cannot be shown again.")


@token_app.command("list")
def list_tokens(principal: Principal, as_json: Json = False) -> None:
    """List a principal's tokens, without their secrets."""
    output.table(
        connect().list_tokens(principal),
        as_json,
        lambda token: {
            "id": output.short_id(token.name),
            "created": token.create_time,
            "expires": token.expire_time or "never",
        },
        empty="No tokens.",
    )


@token_app.command("delete")
def delete_token(
    principal: Principal,
    token: Annotated[str, typer.Argument(help="The token's id or name.")],
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Delete a token."""
    name = token if "/" in token else f"principals/{principal}/tokens/{token}"
    options.confirm(yes, f"Delete {name}?")
    connect().delete_token(name)
    output.done({}, as_json, f"Deleted {name}.")
