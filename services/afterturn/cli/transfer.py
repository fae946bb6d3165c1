"""`afterturn import` and `afterturn export`."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from afterturn.cli import options, output
from afterturn.cli.connection import connect, connect_to
from afterturn.cli.options import Json
from afterturn.cli.output import counted
from afterturn.cli.progress import Update, progress_bar
from afterturn.errors import SetupError
from afterturn.local.private_files import replacing

if TYPE_CHECKING:
    from afterturn.transfer.files import FileReader
    from afterturn.transfer.records import Note, Problem, Record, Summary

_PARTLY_IMPORTED = 3
# A long transfer should outlast a server's restart.
_RETRIES = 6
_COPYING = "Copying from another server"


def import_(
    paths: Annotated[
        list[Path] | None, typer.Argument(exists=True, help="Files, folders or zip archives.", show_default=False)
    ] = None,
    session_store: Annotated[
        str | None,
        typer.Option(
            "--session-store",
            "-s",
            help="Where sessions go. Created if need be.",
            autocompletion=options.session_store_ids,
        ),
    ] = None,
    memory_store: Annotated[
        str | None,
        typer.Option(help="Where exported or copied memory goes.", autocompletion=options.memory_store_ids),
    ] = None,
    actors: Annotated[
        list[str] | None,
        typer.Option("--actor", "-a", help="Whose they are, where a file does not say. With --from: whom to copy."),
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace memory entries that differ.")] = False,
    server: Annotated[
        str | None,
        typer.Option("--from", metavar="URL", help="Its token is AFTERTURN_SOURCE_TOKEN.", rich_help_panel=_COPYING),
    ] = None,
    source_stores: Annotated[
        list[str] | None,
        typer.Option("--from-store", help="Only this store of it. Repeatable.", rich_help_panel=_COPYING),
    ] = None,
    as_json: Json = False,
) -> None:
    """Import conversations and exports, or copy another server. Repeating it adds only what is new.

    Reads JSON, JSON Lines, Claude Code transcripts, ChatGPT and Claude.ai exports, and OpenAI Agents' SQLite files.
    """
    from afterturn.transfer.files import FileReader
    from afterturn.transfer.importer import Destination, Importer
    from afterturn.transfer.stores import StoreReader

    actors = actors or []
    if bool(paths) == bool(server) or (source_stores and not server):
        raise typer.BadParameter("give files and folders, or else --from URL")
    if paths and len(actors) > 1:
        raise typer.BadParameter("files are imported for one actor at a time", param_hint="--actor")
    actor_id = actors[0] if actors else ""
    if server:
        if not (token := os.environ.get("AFTERTURN_SOURCE_TOKEN")):
            raise SetupError("set AFTERTURN_SOURCE_TOKEN to your token for the server to copy from")
        files = None
        records = StoreReader(connect_to(server, token, retries=_RETRIES), source_stores or [], actors).read()
    else:
        files = FileReader(paths or [], actor_id)
        records = files.read()
    destination = Destination(session_store or "", memory_store or "", actor_id, overwrite)
    importer = Importer(connect(retries=_RETRIES), destination, _tell)
    with progress_bar("Importing") as update:
        summary = importer.write(_shown(records, update, Counter(), files))
    output.done(summary, as_json, _described(summary))
    if summary.problems or not summary.stores:
        raise typer.Exit(_PARTLY_IMPORTED if summary.stores else 1)


def _tell(remark: "Problem | Note") -> None:
    from afterturn.transfer.records import Problem

    output.remark(f"{remark.where}: {remark.reason}", "yellow" if isinstance(remark, Problem) else "dim")


def _described(summary: "Summary") -> str:
    if not summary.stores:
        return "Found nothing to import."
    written = _amounts(summary.sessions_created, summary.items_added, summary.entries_written, summary.past_facts_added)
    present = _amounts(summary.sessions_present, summary.items_present, summary.entries_present)
    sentences = [f"Imported {written or 'nothing new'} into {', '.join(summary.stores)}."]
    if present:
        sentences.append(f"Already there: {present}.")
    if summary.items_unreadable:
        unreadable = counted(summary.items_unreadable, "item")
        sentences.append(f"No pipeline or search will be able to read {unreadable}, in no known format of messages.")
    if summary.problems:
        sentences.append(f"{counted(summary.problems, 'problem')}, listed above.")
    return "\n".join(sentences)


def _amounts(sessions: int, items: int, entries: int, past_facts: int = 0) -> str:
    amounts = (
        (sessions, "session", ""),
        (items, "item", ""),
        (entries, "entry", "entries"),
        (past_facts, "past fact", ""),
    )
    return ", ".join(counted(*amount) for amount in amounts if amount[0])


def export(
    stores: Annotated[
        list[str] | None,
        typer.Argument(help="Ids or names. Default: every store that you may read.", show_default=False),
    ] = None,
    actors: Annotated[
        list[str] | None,
        typer.Option("--actor", "-a", help="Only this actor, with their history and proposals. Repeatable."),
    ] = None,
    file: Annotated[
        Path | None, typer.Option("--output", "-o", dir_okay=False, help="The file. Default: standard output.")
    ] = None,
    markdown: Annotated[
        Path | None, typer.Option(file_okay=False, help="Write memory into this new folder, as Markdown.")
    ] = None,
) -> None:
    """Export stores, or everything about an actor, as JSON Lines that `afterturn import` restores."""
    from afterturn.transfer.exporter import write_lines
    from afterturn.transfer.markdown_folder import write_folder
    from afterturn.transfer.stores import StoreReader

    if file and markdown:
        raise typer.BadParameter("give --output or --markdown, not both")
    client = connect(retries=_RETRIES)
    tally: Counter[str] = Counter()
    source = StoreReader(client, stores or [], actors or [], memory_only=bool(markdown))
    with progress_bar("Exporting") as update:
        records = _shown(source.read(), update, tally)
        if markdown:
            write_folder(records, markdown)
        else:
            with _whole_or_not_at_all(file) if file else nullcontext(sys.stdout.buffer) as stream:
                write_lines(client, records, actors or [], stream)
    # With actors, a store is written only if it holds something of theirs.
    at_least = "only history or proposals" if actors and tally["Store"] and not markdown else "nothing"
    output.remark(f"Exported {_amounts(tally['Session'], tally['Item'], tally['Entry']) or at_least}.")


@contextmanager
def _whole_or_not_at_all(path: Path) -> Iterator[BinaryIO]:
    """A failed export must not take the place of the last good one."""
    if path.exists() and not path.is_file():
        raise typer.BadParameter("this is not an ordinary file; leave the option out to print", param_hint="--output")
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft, draft.open("wb") as stream:
        yield stream


def _shown(
    records: Iterable["Record"], update: Update, tally: Counter[str], files: "FileReader | None" = None
) -> Iterator["Record"]:
    """Prints the notes, and passes the other records on. Counts them in `tally`, by the name of their class."""
    from afterturn.transfer.records import Note

    for number, record in enumerate(records):
        tally[type(record).__name__] += 1
        if number % 50 == 0:
            update(
                files.position if files else 0, files.size if files else 0, _amounts(0, tally["Item"], tally["Entry"])
            )
        if isinstance(record, Note):
            _tell(record)
        else:
            yield record
