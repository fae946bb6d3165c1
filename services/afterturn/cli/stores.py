"""`afterturn session-store` and `afterturn memory-store`, which have the same commands."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

import typer

from afterturn.cli import options, output
from afterturn.cli.connection import connect
from afterturn.cli.options import Json, Labels, Limit, Principal, Yes

if TYPE_CHECKING:
    from afterturn.client import types

Kind = Literal["session", "memory"]
Description = Annotated[str | None, typer.Option(help="What the store is for.")]


class _StoreCalls(NamedTuple):
    create: Callable[..., "types.Store"]
    get: Callable[[str], "types.Store"]
    list_stores: Callable[..., Iterator["types.Store"]]
    update: Callable[..., "types.Store"]
    delete: Callable[[str], None]
    list_actors: Callable[..., Iterator["types.Actor"]]
    erase: Callable[[str, str], None]


def _calls(kind: Kind) -> _StoreCalls:
    client = connect()
    if kind == "session":
        return _StoreCalls(
            client.create_session_store,
            client.get_session_store,
            client.list_session_stores,
            client.update_session_store,
            client.delete_session_store,
            client.list_session_actors,
            client.erase_sessions,
        )
    return _StoreCalls(
        client.create_memory_store,
        client.get_memory_store,
        client.list_memory_stores,
        client.update_memory_store,
        client.delete_memory_store,
        client.list_memory_actors,
        client.erase_memory,
    )


def commands(kind: Kind, store_ids: Callable[[], list[str]]) -> typer.Typer:
    app = typer.Typer(help=f"{kind.title()} stores, their actors and their grants.", no_args_is_help=True)
    Store = Annotated[str, typer.Argument(help="The store's id or name.", autocompletion=store_ids)]
    Searchable = Annotated[
        bool | None, typer.Option(help="Index its messages, for context and search.", hidden=kind == "memory")
    ]

    def settings(description: str | None, labels: list[str] | None, searchable: bool | None) -> dict[str, object]:
        if searchable is not None and kind == "memory":
            raise typer.BadParameter("a memory store can always be searched", param_hint="--searchable")
        own = {"searchable": searchable} if kind == "session" else {}
        return {"description": description, "metadata": options.metadata(labels), **own}

    def name_of(store: str) -> str:
        return store if "/" in store else f"{kind}-stores/{store}"

    @app.command()
    def create(
        store: Annotated[str, typer.Argument(help="3 to 56 of a-z, 0-9 and -.")],
        description: Description = None,
        labels: Labels = None,
        searchable: Searchable = None,
        as_json: Json = False,
    ) -> None:
        """Create a store."""
        created = _calls(kind).create(store, **settings(description, labels, searchable))
        output.done(created, as_json, f"Created {created.name}.")

    @app.command("list")
    def list_stores(limit: Limit = None, as_json: Json = False) -> None:
        """List the stores."""
        empty = f"No {kind} stores. Make one with: afterturn {kind}-store create ID"
        output.table(_calls(kind).list_stores(limit=limit), as_json, _fields, empty=empty)

    @app.command()
    def show(store: Store, as_json: Json = False) -> None:
        """Show a store, and your access to it."""
        found = _calls(kind).get(store)
        permission = connect().get_own_grant(found.name).permission
        access = permission.lower() if permission in ("READ", "WRITE") else "none"
        output.details(found, as_json, {**_fields(found), "metadata": found.metadata, "your access": access})

    @app.command()
    def update(
        store: Store,
        description: Description = None,
        labels: Labels = None,
        searchable: Searchable = None,
        as_json: Json = False,
    ) -> None:
        """Change the settings that are given. Labels are replaced as a whole."""
        updated = _calls(kind).update(store, **settings(description, labels, searchable))
        output.done(updated, as_json, f"Updated {updated.name}.")

    @app.command()
    def delete(store: Store, yes: Yes = False, as_json: Json = False) -> None:
        """Delete a store and everything in it."""
        options.confirm(yes, f"Delete {name_of(store)} and everything in it?")
        _calls(kind).delete(store)
        output.done({}, as_json, f"Deleted {name_of(store)}.")

    @app.command()
    def actors(store: Store, limit: Limit = None, as_json: Json = False) -> None:
        """List the actors that have something in a store."""
        output.table(_calls(kind).list_actors(store, limit=limit), as_json, _actor_fields, empty="No actors.")

    @app.command()
    def erase(store: Store, actor: options.Actor, yes: Yes = False, as_json: Json = False) -> None:
        """Remove everything about one actor from a store, for good."""
        options.confirm(yes, f"Erase {actor} from {name_of(store)} for good?")
        _calls(kind).erase(store, actor)
        output.done({}, as_json, f"Erased {actor} from {name_of(store)}.")

    @app.command()
    def grant(
        store: Store,
        principal: Principal,
        permission: Annotated[Literal["read", "write"], typer.Argument(case_sensitive=False)],
        as_json: Json = False,
    ) -> None:
        """Give a principal access. To lower a grant, revoke it first."""
        connect().grant(name_of(store), principal, "READ" if permission == "read" else "WRITE")
        output.done({}, as_json, f"{principal} may {permission} {name_of(store)}.")

    @app.command()
    def revoke(store: Store, principal: Principal, as_json: Json = False) -> None:
        """Take a principal's grant away."""
        connect().revoke(name_of(store), principal)
        output.done({}, as_json, f"{principal} has no grant on {name_of(store)}.")

    @app.command()
    def grants(store: Store, as_json: Json = False) -> None:
        """List who was granted access."""
        output.table(
            connect().list_grants(name_of(store)),
            as_json,
            lambda grant: {"principal": grant.principal.name, "permission": grant.permission.lower()},
            empty="No grants: only the creator has access.",
        )

    return app


def _fields(store: "types.Store") -> dict[str, object]:
    return {
        "id": output.short_id(store.name),
        "creator": store.creator_user_id,
        "created": store.create_time,
        "searchable": getattr(store, "searchable", None),
        "description": store.description,
    }


def _actor_fields(actor: "types.Actor") -> dict[str, object]:
    return {
        "actor": actor.actor_id,
        "sessions": actor.session_count or None,
        "items": actor.item_count if actor.session_count else None,
        "entries": actor.entry_count or None,
        "last active": actor.last_activity_time or actor.update_time,
    }
