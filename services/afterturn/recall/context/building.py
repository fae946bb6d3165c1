"""Puts a context together. It blocks."""

from collections.abc import Iterable
from typing import NamedTuple

from afterturn.recall.context import relevance
from afterturn.recall.context.lines import Line, in_order, write
from afterturn.recall.context.packing import Packer
from afterturn.recall.context.visibility import Verdicts
from afterturn.recall.transcript import Mask, Passage, Transcript
from afterturn.search.index import Query
from afterturn.v1.fact_recall_pb2 import RecalledFact, RecallFactsResponse
from afterturn.v1.recall_pb2 import BuildContextResponse, ContextPiece

# One passage is considered for every so many bytes of room, and more for those that repeat others.
_BYTES_A_CANDIDATE, _SPARE_CANDIDATES = 64, 32
# With less room left, only scraps would fit.
_FULL_BYTES = 40


class Question(NamedTuple):
    actor_id: str
    query: Query | None
    # In bytes.
    room: int


def build(
    question: Question, transcript: Transcript, allowed: Mask, verdicts: Verdicts, recalled: RecallFactsResponse
) -> BuildContextResponse:
    showable, count = allowed & ~verdicts.barred, question.room // _BYTES_A_CANDIDATE + _SPARE_CANDIDATES
    wanted: Iterable[RecalledFact | int]
    if question.query:
        wanted = relevance.most_relevant(question.query, transcript, showable, verdicts, recalled, count)
    else:
        wanted = relevance.newest(transcript, showable, recalled, count)
    packer = Packer(question.room, question.actor_id, transcript, verdicts, recalled.facts)
    for fact in recalled.standing_facts:
        packer.add_fact(fact, standing=True)
    for each in wanted:
        if packer.room < _FULL_BYTES:
            break
        if isinstance(each, int):
            packer.add_passage(each, showable)
        else:
            packer.add_fact(each)
    lines = in_order(packer.lines)
    response = BuildContextResponse(text=write(lines))
    for line in lines:
        _describe(response.pieces.add(text=line.text, standing=line.standing), line, question.actor_id)
    return response


def _describe(piece: ContextPiece, line: Line, actor_id: str) -> None:
    piece.time.seconds, piece.time.nanos = divmod(line.order[0] * 1000, 10**9)
    if isinstance(origin := line.origin, Passage):
        piece.kind, piece.actor_id, piece.role = ContextPiece.MESSAGE, actor_id, origin.message.role
        piece.sources.add(session=origin.session, item_id=origin.message.item_id)
    else:
        piece.kind, piece.actor_id, piece.fact = ContextPiece.FACT, origin.actor_id, origin.name
        for source in origin.sources:
            piece.sources.add(session=source.session, item_id=source.item_id)
