"""Says what kind of sentence a text is. Every call blocks."""

import hashlib
import re
import threading
from dataclasses import dataclass

import numpy as np
from cachetools import LRUCache, cached

from afterturn.distil.builtin.loading import if_available, shared
from afterturn.distil.builtin.minilm import MiniLM
from afterturn.distil.builtin.topics import TOPICS
from afterturn.search.embedding.vectors import Floats, unit

WITHDRAWALS = ("withdraws", "unsays", "denies")
# It stands in for all texts that have no letter or digit, so that the model reads only one of them.
_WORDLESS = "..."
_OUTER_QUOTES = re.compile(r'^["“]|["”]$')
_CUT_ABOVE = 0.7
_REMEMBERED = 4096


@dataclass(frozen=True, slots=True)
class Verdict:
    lasting: float
    """The probability that the sentence is worth remembering."""
    topic: str
    """Where it belongs if it is."""
    kind: str
    """A topic, a plain reason to skip it such as "greeting", or one of these.

    fragment    says nothing alone: "That made me so happy"
    leans       adds to the sentence before: "She is seven"
    amends      mends what was just said: "sorry i meant 17"
    withdraws   takes back something that it names: "Forget where I work"
    unsays      takes back the user's last words: "Forget that"
    denies      calls someone's last words wrong, perhaps the assistant's: "That was wrong"
    aside       does not answer the question that it follows
    commitment  is what the assistant did, decided or promised
    foreign     is not in English
    """
    certainty: float
    """Of the kind."""
    voices: dict[str, float]
    """The probability of each cue to whose words are near. `afterturn.distil.voice.cues` explains them."""
    standing: bool
    temporary: bool
    cuts: tuple[int, ...]
    """Where a new part of a run-on sentence begins."""
    meaning: Floats
    """Of length 1, and close to that of a sentence on the same subject."""


def _digest(*texts: object) -> bytes:
    """A key that keeps no conversation in memory."""
    return hashlib.blake2b(repr(texts).encode(), digest_size=16).digest()


class Classifier:
    def __init__(self) -> None:
        self._model = MiniLM("sentences")
        self._kinds, self._voices = self._model.labels("kinds"), self._model.labels("voices")
        # A sentence is asked about for its voice, for keeping, and for merging.
        self._judged = cached(LRUCache(_REMEMBERED), key=_digest, lock=threading.Lock())(self._judge)

    def sentence(self, text: str) -> Verdict:
        # Spaces in their place leave each cut where it is.
        text = _OUTER_QUOTES.sub(" ", text) if text.startswith(('"', "“")) else text
        return self._judged(text if any(map(str.isalnum, text)) else _WORDLESS)

    def answer(self, question: str, answer: str) -> Verdict:
        return self._judged(question, answer)

    def assistants_sentence(self, text: str) -> Verdict:
        return self._judged("assistant", text)

    def _judge(self, text: str, second: str | None = None) -> Verdict:
        model, reading = self._model, self._model.read(text, second)
        whole = reading.vectors.mean(axis=0)
        kinds = dict(zip(self._kinds, model.chances("kind", whole).tolist(), strict=True))
        kind = max(kinds, key=kinds.__getitem__)
        cuts = np.flatnonzero(model.chances("cut", reading.vectors)[:, 1] > _CUT_ABOVE)
        starts = (reading.starts[token] for token in cuts if second is None)
        return Verdict(
            lasting=sum(kinds[topic] for topic in TOPICS),
            topic=max(TOPICS, key=kinds.__getitem__),
            kind=kind,
            certainty=sum(kinds[each] for each in WITHDRAWALS) if kind in WITHDRAWALS else kinds[kind],
            voices=dict(zip(self._voices, model.chances("voice", whole).tolist(), strict=True)),
            standing=bool(model.chances("standing", whole)[1] > 0.5),
            temporary=bool(model.chances("temporary", whole)[1] > 0.5),
            cuts=tuple(start for start in starts if start > 1 and text[start - 1].isspace()),
            meaning=unit(model.project("meaning", whole[None]))[0],
        )


shared_classifier = shared(Classifier)
optional_classifier = if_available(
    shared_classifier, "Pasted text is recognised only by its layout, and no fact is judged standing."
)
