"""`afterturn memory` and `afterturn search`."""

from typing import TYPE_CHECKING, Annotated

import typer

from afterturn.cli import diffs, options, output
from afterturn.cli.connection import connect
from afterturn.cli.facts import print_sources
from afterturn.cli.options import Actor, AnyActor, Json, Limit, MemoryStore
from afterturn.errors import NotFound

if TYPE_CHECKING:
    from afterturn.client import BlockingClient, types

app = typer.Typer(help="What is known about each actor, and its history.", no_args_is_help=True)

Path = Annotated[str, typer.Argument(help="The entry's path, such as /preferences.md.")]
Prefix = Annotated[str | None, typer.Option(help="Only paths that begin with this.")]
Session = Annotated[str | None, typer.Option(help="The session that the entry belongs to, if it does to one.")]
Change = Annotated[str, typer.Argument(help="The change's id or name, from `afterturn memory history`.")]


def search(
    store: MemoryStore,
    query: Annotated[list[str], typer.Argument(help="Words, or a question.")],
    actor: Actor,
    prefix: Prefix = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, max=100, help="At most this many.")] = 10,
    as_json: Json = False,
) -> None:
    """Search one actor's memory by words and by meaning."""
    output.table(
        connect().search(store, " ".join(query), actor_id=actor, limit=limit, path_prefix=prefix),
        as_json,
        lambda result: {
            "path": result.entry.path,
            "score": f"{result.score:.2f}",
            "best match": output.shortened(result.fact or result.entry.content, 300),
        },
        empty=f"Nothing found for {actor}.",
    )


@app.command("list")
def list_entries(
    store: MemoryStore, actor: Actor, prefix: Prefix = None, limit: Limit = None, as_json: Json = False
) -> None:
    """List an actor's entries."""
    output.table(
        connect().list_entries(store, actor_id=actor, path_prefix=prefix, limit=limit),
        as_json,
        lambda entry: {
            "path": entry.path,
            "session": entry.session_id,
            "pinned": entry.pinned,
            "updated": entry.update_time,
            "content": output.shortened(entry.content),
        },
        empty=f"No entries for {actor}. To see who has some: afterturn memory-store actors {store}",
    )


@app.command()
def show(store: MemoryStore, path: Path, actor: Actor, session: Session = None, as_json: Json = False) -> None:
    """Print an entry's content."""
    entry = _find(connect(), store, actor, path, session)
    output.done(entry, as_json, entry.content.removesuffix("\n"))


@app.command()
def sources(store: MemoryStore, path: Path, actor: Actor, session: Session = None, as_json: Json = False) -> None:
    """Show each fact of an entry with the words that it came from."""
    client = connect()
    facts = client.list_facts(_find(client, store, actor, path, session).name)
    if as_json:
        output.print_json_array(facts)
        return
    for fact in facts:
        output.say(fact.text, "bold")
        print_sources(fact.sources)


@app.command()
def put(
    store: MemoryStore,
    path: Path,
    content: Annotated[str, typer.Argument(help="One fact a line, or - for standard input.")],
    actor: Actor,
    append: Annotated[bool, typer.Option("--append", help="Add to the content, and do not replace it.")] = False,
    description: Annotated[str | None, typer.Option(help="What the entry is about.")] = None,
    session: Session = None,
    as_json: Json = False,
) -> None:
    """Create an entry, or replace its content."""
    content = options.text_or_input(content)
    entry = connect().put_entry(
        store, path, content, actor_id=actor, append=append, description=description, session_id=session
    )
    output.done(entry, as_json, f"Wrote {entry.path}.")


@app.command()
def pin(
    store: MemoryStore,
    path: Path,
    actor: Actor,
    off: Annotated[bool, typer.Option("--off", help="Let them change it again.")] = False,
    session: Session = None,
    as_json: Json = False,
) -> None:
    """Keep pipelines from changing an entry."""
    client = connect()
    entry = client.update_entry(_find(client, store, actor, path, session).name, pinned=not off)
    output.done(entry, as_json, f"{'Pinned' if entry.pinned else 'Unpinned'} {entry.path}.")


@app.command()
def delete(store: MemoryStore, path: Path, actor: Actor, session: Session = None, as_json: Json = False) -> None:
    """Delete an entry. It stays in the history, from which `revert` brings it back."""
    client = connect()
    client.delete_entry(_find(client, store, actor, path, session).name)
    output.done({}, as_json, f"Deleted {path}.")


@app.command()
def history(
    store: MemoryStore, actor: AnyActor = None, prefix: Prefix = None, limit: Limit = 20, as_json: Json = False
) -> None:
    """List changes, newest first."""
    output.table(
        connect().list_changes(store, actor_id=actor, path_prefix=prefix, limit=limit),
        as_json,
        lambda change: {
            "change": output.short_id(change.name),
            "time": change.create_time,
            "actor": change.actor_id,
            "by": f"run {output.short_id(change.run)}" if change.run else change.source_type.rpartition("_")[2].lower(),
            "entries": f"+{change.entries_added} ~{change.entries_updated} -{change.entries_deleted}",
            "reverted": change.reverted,
            "paths": output.shortened(", ".join(change.paths)),
        },
        empty="No changes.",
    )


@app.command()
def diff(store: MemoryStore, change: Change, as_json: Json = False) -> None:
    """Show what a change did."""
    _print(connect().get_change(_change_name(store, change)), as_json)


@app.command()
def revert(store: MemoryStore, change: Change, as_json: Json = False) -> None:
    """Undo a change with a new one."""
    _print(connect().revert_change(_change_name(store, change)), as_json)


def _print(change: "types.Change", as_json: bool) -> None:
    if not as_json:
        diffs.print_change(change)
        for fact in change.facts:
            output.say(f"fact {output.short_id(fact.fact)} {fact.action.lower()}: {output.shortened(fact.text)}", "dim")
    output.done(change, as_json, f"Change {output.short_id(change.name)}: {diffs.totals(change)}.")


def _change_name(store: str, change: str) -> str:
    return change if "/" in change else f"memory-stores/{store.removeprefix('memory-stores/')}/changes/{change}"


def _find(client: "BlockingClient", store: str, actor: str, path: str, session: str | None) -> "types.Entry":
    entries = {entry.session_id: entry for entry in client.list_entries(store, actor_id=actor, path=path)}
    if entry := entries.get(session or ""):
        return entry
    hint = f"; --session can be {', '.join(map(repr, entries))}" if entries else ""
    raise NotFound(f"{actor} has no entry {path} in {store}{hint}")
