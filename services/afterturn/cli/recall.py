"""`afterturn context` and `afterturn session search`."""

from datetime import datetime
from typing import Annotated, Literal

import typer

from afterturn.cli import options, output
from afterturn.cli.connection import connect
from afterturn.cli.options import Actor, Json, SessionStore

Since = Annotated[datetime | None, options.time_option("Only what was said from this time on.")]
Before = Annotated[datetime | None, options.time_option("Only what was said before this time.")]


def context(
    actor: Actor,
    query: Annotated[list[str] | None, typer.Argument(help="The user's latest message.", show_default=False)] = None,
    memory_store: Annotated[
        str | None, typer.Option(help="Where facts come from.", autocompletion=options.memory_store_ids)
    ] = None,
    session_store: Annotated[
        str | None,
        typer.Option(
            "--session-store", "-s", help="Where messages come from.", autocompletion=options.session_store_ids
        ),
    ] = None,
    max_tokens: Annotated[int | None, typer.Option(help="The room. Default: 2000.")] = None,
    shared_actors: Annotated[
        list[str] | None, typer.Option("--shared-actor", help="Also this actor's facts, such as a team's. Repeatable.")
    ] = None,
    session: Annotated[str | None, typer.Option(help="The conversation under way, which the agent sees.")] = None,
    visible_items: Annotated[int | None, typer.Option(help="How many of its last items. Default: all.")] = None,
    since: Since = None,
    before: Before = None,
    as_json: Json = False,
) -> None:
    """Print what an agent should know for one turn: facts and earlier messages, with their dates."""
    if not (memory_store or session_store):
        raise typer.BadParameter("give --memory-store, --session-store or both")
    built = connect().context(
        " ".join(query or ()),
        actor_id=actor,
        memory_store=memory_store,
        session_store=session_store,
        max_tokens=max_tokens,
        shared_actor_ids=shared_actors or (),
        session_id=session,
        visible_items=visible_items,
        start_time=since,
        end_time=before,
    )
    if as_json or built.text:
        output.done(built, as_json, built.text.removesuffix("\n"))
    else:
        output.remark(f"Nothing that is known about {actor} bears on this.")
    _tell_of_pending(built.pending_items)


def search(
    store: SessionStore,
    query: Annotated[list[str], typer.Argument(help="Words, or a question.")],
    actor: Actor,
    session: Annotated[str | None, typer.Option(help="Only this session's messages.")] = None,
    role: Annotated[Literal["user", "assistant"] | None, typer.Option(help="Only this side's messages.")] = None,
    since: Since = None,
    before: Before = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, max=100, help="At most this many.")] = 10,
    as_json: Json = False,
) -> None:
    """Search one actor's conversations by words and by meaning. The store must be searchable."""
    found = connect().search_conversations(
        store,
        " ".join(query),
        actor_id=actor,
        limit=limit,
        session_id=session,
        role=role,
        start_time=since,
        end_time=before,
    )
    output.table(
        found.results,
        as_json,
        lambda message: {
            "session": output.short_id(message.session),
            "time": message.event_time,
            "role": message.role,
            "text": output.shortened(message.text, 300),
        },
        empty=f"Nothing found for {actor}.",
    )
    _tell_of_pending(found.pending_items)


def _tell_of_pending(items: int) -> None:
    if items:
        output.remark(f"This may be incomplete: the index has {output.counted(items, 'item')} still to read.", "yellow")
