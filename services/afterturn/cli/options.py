"""The arguments and options that several commands take."""

import re
import sys
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Annotated, Any

import typer

from afterturn.cli.connection import connect
from afterturn.cli.output import harmless, short_id
from afterturn.errors import AfterturnError

if TYPE_CHECKING:
    from afterturn.client import BlockingClient

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}


def _ids_of(resources: Callable[["BlockingClient"], Iterable[Any]]) -> Callable[[], list[str]]:
    """For shell completion, which must neither hang nor complain."""

    def ids() -> list[str]:
        try:
            return [short_id(resource.name) for resource in resources(connect(timeout=2, retries=0))]
        except AfterturnError:
            return []

    return ids


def duration(text: str) -> timedelta:
    if not (match := re.fullmatch(r"(\d{1,8})([smhd])", text)):
        raise typer.BadParameter("write a number and s, m, h or d, such as 90d")
    return timedelta(**{_UNITS[match[2]]: int(match[1])})


def time_option(help_text: str) -> Any:
    return typer.Option(parser=_time, metavar="TIME", help=help_text)


def _time(text: str) -> datetime:
    """Without a zone it is local time, as in the tables."""
    try:
        return datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, OverflowError):
        raise typer.BadParameter("write it like 2024-03-10, '2024-03-10 09:30' or 2024-03-10T09:30Z") from None


session_store_ids = _ids_of(lambda client: client.list_session_stores(limit=500))
memory_store_ids = _ids_of(lambda client: client.list_memory_stores(limit=500))
pipeline_ids = _ids_of(lambda client: client.list_pipelines(limit=500))

SessionStore = Annotated[str, typer.Argument(help="A session store's id or name.", autocompletion=session_store_ids)]
MemoryStore = Annotated[str, typer.Argument(help="A memory store's id or name.", autocompletion=memory_store_ids)]
Pipeline = Annotated[str, typer.Argument(help="A pipeline's id, name or display name.", autocompletion=pipeline_ids)]
Principal = Annotated[str, typer.Argument(help="The principal's name.")]
Actor = Annotated[str, typer.Option("--actor", "-a", help="The actor's id.")]
AnyActor = Annotated[str | None, typer.Option("--actor", "-a", help="Only this actor's.")]
Limit = Annotated[int | None, typer.Option("--limit", "-n", min=1, help="At most this many.")]
Labels = Annotated[list[str] | None, typer.Option("--metadata", "-m", metavar="KEY=VALUE", help="A label. Repeatable.")]
Instructions = Annotated[str | None, typer.Option(help="What to keep and how to lay it out, or - for standard input.")]
TimeZone = Annotated[str | None, typer.Option(help="Where the user is, such as Europe/Prague, to resolve 'yesterday'.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would change, and write nothing.")]


def metadata(labels: list[str] | None) -> dict[str, str] | None:
    if not labels:
        return None
    if not all("=" in label for label in labels):
        raise typer.BadParameter("write it as KEY=VALUE", param_hint="--metadata")
    return dict(label.split("=", 1) for label in labels)


def confirm(yes: bool, question: str) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise typer.BadParameter("this cannot be undone, so a script must give it", param_hint="--yes")
    typer.confirm(harmless(question), abort=True, err=True)


def text_or_input(text: str) -> str:
    if text != "-":
        return text
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise typer.BadParameter("standard input is not UTF-8") from None
