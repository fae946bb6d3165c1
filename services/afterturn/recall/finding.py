"""Ranks the messages of a transcript, each by its best passage. It blocks."""

from collections.abc import Iterable

import numpy as np

from afterturn.recall.transcript import Mask, Transcript
from afterturn.rpc.times import to_timestamp
from afterturn.search.index import Query
from afterturn.v1.recall_pb2 import SearchItemsResponse

# A result holds this many passages of a longer message: the best, and one on either side.
_PASSAGES_SHOWN = 3


def find(transcript: Transcript, query: Query, allowed: Mask, count: int) -> list[SearchItemsResponse.Result]:
    total, matches, _ = transcript.index.scores(query)
    scores = total + query.exactness(transcript.index.keywords)
    rows = np.flatnonzero(allowed & matches)
    columns = transcript.columns
    results: list[SearchItemsResponse.Result] = []
    spent = np.zeros(len(scores), dtype=bool)
    for row in rows[np.argsort(-scores[rows], kind="stable")]:
        if len(results) == count:
            break
        if not spent[row] and transcript.passages[row].sentences:
            copies = np.flatnonzero(allowed & _copies(transcript, row))
            spent[copies] = True
            first = columns["message"][_original(transcript, copies)]
            results.append(_result(transcript, first, row - columns["message"][row], scores[row]))
    return results


def _copies(transcript: Transcript, row: int) -> Mask:
    """Its message, with every replay of that and every copy in a fork."""

    def same(column: str) -> Mask:
        alike: Mask = transcript.columns[column] == transcript.columns[column][row]
        return alike

    same_id = transcript.of_messages([transcript.passages[row].message.fingerprint])
    return same("wording") & (same("session") | same("said") | same_id)


def _original(transcript: Transcript, copies: Iterable[int]) -> int:
    """A fork's copy has its source's time, and either may have been indexed first. The source is the older session."""
    said, passages = transcript.columns["said"], transcript.passages
    return min(copies, key=lambda row: (said[row], passages[row].message.session_uid))


def _result(transcript: Transcript, first_row: int, best: int, score: float) -> SearchItemsResponse.Result:
    message, session, *_ = transcript.passages[first_row]
    passages = message.passages()
    start = max(min(best - _PASSAGES_SHOWN // 2, len(passages) - _PASSAGES_SHOWN), 0)
    return SearchItemsResponse.Result(
        session=session,
        item_id=message.item_id,
        role=message.role,
        text=" ".join(map(message.text, passages[start : start + _PASSAGES_SHOWN])),
        event_time=to_timestamp(message.said_time),
        score=score,
    )
