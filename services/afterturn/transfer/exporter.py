"""Writes records as JSON Lines."""

from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

import msgspec

from afterturn.client import BlockingClient
from afterturn.transfer import export_format
from afterturn.transfer.export_format import ChangeLine, EndLine, Line, ProposalLine
from afterturn.transfer.records import Record, Store
from afterturn.transfer.stores import proposals_of


def write_lines(client: BlockingClient, records: Iterable[Record], actor_ids: Sequence[str], output: BinaryIO) -> None:
    """For the actors named, adds the history of their memory, what dry runs propose and what runs rejected."""
    for line in _lines(client, records, actor_ids):
        output.write(msgspec.json.encode(line) + b"\n")


def _lines(client: BlockingClient, records: Iterable[Record], actor_ids: Sequence[str]) -> Iterator[Line]:
    yield export_format.header()
    for record in records:
        yield from export_format.lines_of(record)
        if isinstance(record, Store) and record.holds_memory:
            for actor_id in actor_ids:
                for change in client.list_changes(record.name, actor_id=actor_id):
                    yield ChangeLine(client.get_change(change.name))
                yield from map(ProposalLine, proposals_of(client, record.name, actor_id))
    yield EndLine()
