"""An entry as search holds it in memory."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

from afterturn.db.database import Row
from afterturn.memory.search.passages import Passage, split_passages, texts_to_embed
from afterturn.search.keywords import Document, document
from afterturn.search.terms import identifiers, spoken_dates, terms


@dataclass(frozen=True, slots=True)
class SearchableEntry:
    uid: int
    version: int
    path: str
    session_id: str
    create_time: datetime
    passages: list[Passage]
    # One for each passage.
    documents: list[Document]
    # The path and the description, which speak for every passage.
    label: Document
    # Of the passages that get a vector.
    digests: list[bytes]

    @classmethod
    def from_row(cls, row: Row) -> Self:
        passages = split_passages(row["path"], row["description"], row["content"])
        said = {fact: " ".join(times) for fact, times in row["event_times"].items()}
        return cls(
            uid=row["uid"],
            version=row["version"],
            path=row["path"],
            session_id=row["session_id"],
            create_time=row["create_time"],
            passages=passages,
            documents=[_document(f"{each.heading} {each.text}", said.get(each.fact, "")) for each in passages],
            label=_document(f"{row['path']} {row['description']}"),
            digests=list(texts_to_embed(passages)),
        )


def _document(text: str, said: str = "") -> Document:
    dates = set(terms(spoken_dates(f"{text} {said}")))
    return document([*terms(text), *identifiers(text), *dates])
