"""`afterturn session`."""

import json
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer
from rich.text import Text

from afterturn.cli import options, output
from afterturn.cli.connection import connect
from afterturn.cli.options import (
    Actor,
    AnyActor,
    DryRun,
    Instructions,
    Json,
    Labels,
    Limit,
    MemoryStore,
    SessionStore,
    Yes,
)

if TYPE_CHECKING:
    from afterturn.client import types

app = typer.Typer(help="Conversations.", no_args_is_help=True)

Session = Annotated[str, typer.Argument(help="The session's id.")]
NewSession = Annotated[str | None, typer.Argument(help="The new session's id. Default: a UUID.")]

_SPEAKERS = {"USER": "bold cyan", "ASSISTANT": "bold green"}


@app.command("list")
def list_sessions(
    store: SessionStore, actor: AnyActor = None, labels: Labels = None, limit: Limit = None, as_json: Json = False
) -> None:
    """List sessions, newest first; with --metadata, those so labelled."""
    output.table(
        connect().list_sessions(store, actor_id=actor, metadata=options.metadata(labels), limit=limit),
        as_json,
        lambda session: {
            "id": session.session_id,
            "actor": session.actor_id,
            "items": session.item_count,
            "last active": session.last_activity_time,
            "title": output.shortened(session.metadata.get("title", "")),
        },
        empty="No sessions.",
    )


@app.command()
def create(
    store: SessionStore,
    actor: Actor,
    session: NewSession = None,
    parent: Annotated[str | None, typer.Option(help="The id of its parent session.")] = None,
    labels: Labels = None,
    time_zone: options.TimeZone = None,
    as_json: Json = False,
) -> None:
    """Create a session."""
    metadata = options.metadata(labels)
    created = connect().create_session(
        store, session, actor_id=actor, parent_session_id=parent, metadata=metadata, time_zone=time_zone
    )
    output.done(created, as_json, f"Created {created.name}.")


@app.command()
def show(store: SessionStore, session: Session, limit: Limit = None, as_json: Json = False) -> None:
    """Show a session as a conversation, whichever framework wrote it."""
    client = connect()
    found = client.get_session(store, session)
    transcript = client.list_transcript(store, session, limit=limit)
    if as_json:
        output.print_json({"session": found, "transcript_items": list(transcript)})
        return
    relations = {"parent": found.parent_session_id, "forked from": found.forked_from_session_id}
    fields = {"name": found.name, "actor": found.actor_id, **relations, "items": found.item_count}
    output.details(found, as_json, {**fields, "time zone": found.time_zone, "metadata": found.metadata})
    for item in transcript:
        _print_turns(item)


def _print_turns(item: "types.TranscriptItem") -> None:
    if item.unreadable:
        output.say(f"\n(item {item.item_id} is in no known format; `afterturn session items` shows it)", "dim")
    for turn in item.turns:
        if style := _SPEAKERS.get(turn.role):
            time = output.cell(item.event_time or item.create_time)
            output.console().print(Text.assemble("\n", (turn.role.lower(), style), "  ", (time, "dim")))
            output.say(turn.text)
        else:
            label = f"{turn.role.lower().replace('_', ' ')} {turn.tool_name}".strip()
            output.say(f"  {label}: {output.shortened(turn.text)}", "dim")


@app.command()
def items(
    store: SessionStore,
    session: Session,
    last: Annotated[int | None, typer.Option("--last", "-n", min=1, help="Only the newest this many.")] = None,
    as_json: Json = False,
) -> None:
    """List a session's items as they are stored, oldest first."""
    client = connect()
    found = client.last_items(store, session, last) if last else client.list_items(store, session)
    if as_json:
        output.print_json_array(found)
        return
    for item in found:
        output.say(f"{item.item_id}  {bytes(item.raw).decode()}")


@app.command()
def append(
    store: SessionStore,
    session: Session,
    text: Annotated[str, typer.Argument(help="What was said, or - for standard input.")],
    role: Annotated[str, typer.Option(help="Who said it.")] = "user",
    raw: Annotated[bool, typer.Option("--raw", help="The text is JSON, and is the item itself.")] = False,
    as_json: Json = False,
) -> None:
    """Append one message."""
    text = options.text_or_input(text)
    item = _exact_json(text) if raw else {"role": role, "content": text}
    appended = connect().append(store, session, [item])
    output.done(appended, as_json, f"Appended item {appended.items[0].item_id}.")


def _exact_json(text: str) -> msgspec.Raw:
    try:
        json.loads(text)
        return msgspec.Raw(text.encode())
    except (ValueError, RecursionError) as error:
        raise typer.BadParameter(f"the text is not JSON: {error}") from None


@app.command()
def fork(
    store: SessionStore,
    session: Session,
    new_session: NewSession = None,
    actor: Annotated[str | None, typer.Option("--actor", "-a", help="Default: the same actor.")] = None,
    up_to: Annotated[str | None, typer.Option(help="The id of the last item to copy.")] = None,
    as_json: Json = False,
) -> None:
    """Copy a session into an independent one."""
    client = connect()
    actor = actor or client.get_session(store, session).actor_id
    created = client.fork_session(store, session, new_session, actor_id=actor, up_to_item_id=up_to)
    output.done(created, as_json, f"Created {created.name} with {output.counted(created.item_count, 'item')}.")


@app.command()
def extract(
    store: SessionStore,
    session: Session,
    memory_store: MemoryStore,
    instructions: Instructions = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Distil one session into memory now, without a pipeline."""
    instructions = instructions and options.text_or_input(instructions)
    extraction = connect(timeout=3600).extract(store, session, memory_store, instructions=instructions, dry_run=dry_run)
    for entry in [] if as_json else extraction.entries:
        output.say(entry.path, "bold")
        output.say(entry.content + "\n")
    for item in [] if as_json else extraction.refused_items:
        output.say(f"Item {item.item_id} was refused: {item.reason}", "yellow")
    entries = output.counted(len(extraction.entries), "entry", "entries")
    output.done(extraction, as_json, f"Would write {entries}." if dry_run else f"Wrote {entries}.")


@app.command()
def delete(
    store: SessionStore,
    session: Session,
    force: Annotated[bool, typer.Option("--force", help="Delete its child sessions too.")] = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Delete a session and its items. Memory made from it stays."""
    options.confirm(yes, f"Delete the session {session} and its items?")
    connect().delete_session(store, session, force=force)
    output.done({}, as_json, f"Deleted {session}.")
