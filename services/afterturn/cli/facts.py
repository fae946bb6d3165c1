"""`afterturn fact`."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from afterturn.cli import options, output
from afterturn.cli.connection import connect
from afterturn.cli.options import Actor, Json, Limit, MemoryStore

if TYPE_CHECKING:
    from afterturn.client import types

app = typer.Typer(help="Single facts, current and past.", no_args_is_help=True)

Fact = Annotated[str, typer.Argument(help="The fact's id or name, from `afterturn fact list`.")]
Expires = Annotated[datetime | None, options.time_option("When it stops being true.")]
Standing = Annotated[bool | None, typer.Option(help="Whether every context holds it. Default: judged by its text.")]


@app.command("list")
def list_facts(
    store: MemoryStore,
    actor: Actor,
    show_past: Annotated[bool, typer.Option("--show-past", help="Also the superseded and the expired.")] = False,
    as_of: Annotated[datetime | None, options.time_option("Those that held at this time.")] = None,
    limit: Limit = None,
    as_json: Json = False,
) -> None:
    """List an actor's facts, oldest first."""
    output.table(
        connect().list_actor_facts(store, actor_id=actor, show_past=show_past, as_of=as_of, limit=limit),
        as_json,
        lambda fact: {
            "fact": output.short_id(fact.name),
            "stated": fact.stated_time,
            "until": fact.end_time or fact.expire_time,
            "state": "" if fact.state == "CURRENT" else fact.state.lower(),
            "text": output.shortened(fact.text, 300),
        },
        empty=f"No facts for {actor}.",
    )


@app.command()
def show(store: MemoryStore, fact: Fact, as_json: Json = False) -> None:
    """Show a fact, its times, and the words that it came from."""
    found = connect().get_fact(_name(store, fact))
    fields = {
        "text": found.text,
        "actor": found.actor_id,
        "path": found.path,
        "state": found.state.lower(),
        "standing": found.standing,
        "stated": found.stated_time,
        "expires": found.expire_time,
        "ended": found.end_time,
        "superseded by": output.short_id(found.superseded_by),
    }
    output.details(found, as_json, fields)
    if not as_json:
        print_sources(found.sources)


def print_sources(sources: "list[types.Source]") -> None:
    for source in sources:
        output.say(f"  “{source.quote}”" + (f" ({source.role})" if source.role else ""))
        output.say(f"  {output.cell(source.event_time)}  {source.session}  item {source.item_id}", "dim")


@app.command()
def create(
    store: MemoryStore,
    text: Annotated[str, typer.Argument(help="One line, or - for standard input.")],
    actor: Actor,
    path: Annotated[str | None, typer.Option(help="The entry to add it to. Default: /notes.md.")] = None,
    expires: Expires = None,
    standing: Standing = None,
    as_json: Json = False,
) -> None:
    """Add a fact."""
    text = options.text_or_input(text).strip()
    fact = connect().create_fact(store, text, actor_id=actor, path=path, expire_time=expires, standing=standing)
    output.done(fact, as_json, f"Added fact {output.short_id(fact.name)} to {fact.path}.")


@app.command()
def update(
    store: MemoryStore,
    fact: Fact,
    text: Annotated[str | None, typer.Option(help="Its new wording.")] = None,
    expires: Expires = None,
    never_expire: Annotated[bool, typer.Option("--never-expire", help="Remove its expiry.")] = False,
    standing: Standing = None,
    as_json: Json = False,
) -> None:
    """Change a fact. It keeps its id and its sources."""
    updated = connect().update_fact(
        _name(store, fact), text=text, expire_time=expires, never_expire=never_expire, standing=standing
    )
    output.done(updated, as_json, f"Updated fact {output.short_id(updated.name)}.")


@app.command()
def delete(store: MemoryStore, fact: Fact, as_json: Json = False) -> None:
    """Delete a fact. It stays in the history, from which `afterturn memory revert` brings it back."""
    connect().delete_fact(_name(store, fact))
    output.done({}, as_json, f"Deleted fact {output.short_id(fact)}.")


def _name(store: str, fact: str) -> str:
    return fact if "/" in fact else f"memory-stores/{store.removeprefix('memory-stores/')}/facts/{fact}"
