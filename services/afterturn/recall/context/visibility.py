"""Which passages of a transcript a caller may be shown, and what memory says of their sentences."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from afterturn.recall.transcript import Mask, SentenceKey, Transcript
from afterturn.v1.fact_recall_pb2 import Provenance


class Period(NamedTuple):
    """In microseconds. The end is not part of it."""

    start: int = -(2**63)
    end: int = 2**63 - 1

    def holds(self, transcript: Transcript) -> Mask:
        said = transcript.columns["said"]
        within: Mask = (said >= self.start) & (said < self.end)
        return within


@dataclass(frozen=True, slots=True)
class Verdicts:
    """A memory store's provenance, applied to one transcript as it is now."""

    # Passages that may not be shown at all.
    barred: Mask
    gave_fact: Mask
    forgotten: set[SentenceKey]
    outdated: dict[SentenceKey, Provenance.PastFact]

    @classmethod
    def of(cls, transcript: Transcript, provenance: Provenance) -> Self:
        erased = transcript.of_messages(provenance.erased_messages)
        if provenance.HasField("erase_time"):
            erased |= transcript.columns["known"] <= provenance.erase_time.ToMicroseconds()
        forgotten = transcript.keys(provenance.forgotten_sentences)
        past = sorted(provenance.past_facts, key=lambda fact: fact.end_time.ToMicroseconds())
        return cls(
            barred=erased | transcript.replies_to(erased | transcript.holding(forgotten)),
            gave_fact=transcript.holding(transcript.keys(provenance.current_sentences)),
            forgotten=forgotten,
            outdated={key: fact for fact in past for key in transcript.keys(fact.fingerprints)},
        )


def seen_by_agent(transcript: Transcript, session_uid: int, first_position: int) -> Mask:
    """The session's messages from a position on, and their copies elsewhere, such as in the source of a fork."""
    columns = transcript.columns
    seen = transcript.present & (columns["session"] == session_uid) & (columns["position"] >= first_position)
    return np.isin(columns["wording"], columns["wording"][seen])
