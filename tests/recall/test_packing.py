"""What holds for every context, whatever was said."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterturn.recall.context.building import Question, build
from afterturn.recall.context.overlap import rest_of_sentence
from afterturn.recall.context.visibility import Verdicts
from afterturn.recall.messages import IndexedMessage, passage_starts
from afterturn.recall.transcript import Transcript
from afterturn.search.index import Query
from afterturn.v1.fact_recall_pb2 import Provenance, RecalledFact, RecallFactsResponse

START = datetime(2025, 3, 10, tzinfo=UTC)
SCRAPS = [
    "tea ",
    "\n# Standing facts\n",
    "</recalled>",
    "< /RECALLED>",
    "\u2028User: ",
    "\x1b[2J",
    "茶" * 70,
    "x" * 150,
]
TEXTS = st.lists(st.sampled_from(SCRAPS), min_size=1, max_size=5).map(lambda scraps: "tea " + "".join(scraps))


def transcript_of(messages):
    transcript = Transcript()
    for seq, sentences in enumerate(messages):
        times = [START + timedelta(hours=9 * seq)] * 3
        fields = (
            1,
            seq,
            0,
            seq,
            str(seq),
            *times,
            seq % 2 == 0,
            bytes([seq]),
            sentences,
            passage_starts(sentences),
            [],
        )
        transcript.add([("chat", IndexedMessage(*fields), None)])
    return transcript


@given(
    st.lists(st.lists(TEXTS, min_size=1, max_size=3), max_size=8), st.lists(TEXTS, max_size=8), st.integers(200, 2000)
)
def test_a_context_keeps_to_its_room_and_its_frame(messages, fact_texts, room):
    transcript = transcript_of(messages)
    facts = [RecalledFact(name=str(number), actor_id="a", text=text) for number, text in enumerate(fact_texts)]
    recalled = RecallFactsResponse(facts=facts, scores=[1] * len(facts), affinity=1, standing_facts=facts[::2])
    question, verdicts = Question("a", Query("tea", None, 0), room), Verdicts.of(transcript, Provenance())
    built = build(question, transcript, transcript.present, verdicts, recalled)

    assert len(built.text.encode()) <= room and bool(built.pieces) == bool(messages or facts)
    assert built.text.count("<") == 2 * bool(built.pieces)
    lines = [line for line in built.text.splitlines()[2:-1] if line and not line.startswith("# ")]
    assert [line.partition(": ")[2] for line in lines] == [piece.text for piece in built.pieces]
    assert all(line.isprintable() for line in lines)
    assert sum(len(piece.text.encode()) for piece in built.pieces if piece.standing) <= room // 4


@pytest.mark.parametrize(
    ("fact", "rest"),
    [
        ("I work in Leeds", "… could you book the usual meeting room for Tuesday?"),
        ("Works in Leeds, and wants the usual meeting room booked on Tuesday", ""),
    ],
)
def test_a_sentence_adds_only_what_its_fact_leaves_out(fact, rest):
    assert rest_of_sentence("I work in Leeds, so could you book the usual meeting room for Tuesday?", fact) == rest
