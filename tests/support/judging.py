"""Asks the guards about one fact."""

from afterturn.distil.contract import Candidate
from afterturn.distil.guards import Guard
from afterturn.distil.window import Window
from afterturn.v1.memory_ledger_pb2 import ReadActorResponse
from tests.support.distilling import page


def judge(said, fact, cites=None, *, wary=False, **fields):
    """`said` is a message or a conversation. The fact cites all of the user's sentences, unless `cites` names some."""
    window = Window(ReadActorResponse(), 6000)
    window.add(page(*([said] if isinstance(said, str) else said)))
    turns = [turn for excerpt in window.excerpts for turn in excerpt.turns]
    if cites is None:
        cites = tuple(sentence.number for turn in turns for sentence in turn.sentences)
    return Guard(turns, wary=wary).judge(Candidate(fact, cites, "/a.md", **fields))
