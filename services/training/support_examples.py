"""Makes pairs of what a user said and a note about it, which is fair or unsupported."""

import random
from dataclasses import dataclass

from examples import blocks, chatty, is_held_back, labelled, retyped, sometimes
from sentence_examples import CHATTER

VERDICTS = ("unsupported", "fair")
WRITTEN = {"no": "unsupported", "yes": "fair"}


@dataclass
class Exchange:
    asked: str
    said: str
    notes: list[tuple[str, str]]


@dataclass
class Pair:
    text: tuple[str, str]
    verdict: str
    length: int = 0


def written(*, held_back):
    for block in blocks("notes/*.txt"):
        lines = [line.split(": ", 1) for line in block]
        fields = dict(lines)
        if is_held_back(fields["said"]) == held_back:
            notes = [(note, WRITTEN[kind]) for kind, note in lines if kind in WRITTEN]
            yield Exchange(fields.get("asked", ""), fields["said"], notes)


def premise(asked, said):
    """As afterturn/distil/guards.py writes it."""
    return f'Assistant: "{asked}" {said}' if asked else said


def epoch():
    exchanges = list(written(held_back=False))
    chatter = [text for text, label in labelled("sentences/skip.txt") if label in CHATTER]
    questions = [each.asked for each in exchanges if each.asked]
    pairs = []
    for each in exchanges:
        other = random.choice(exchanges)
        unrelated = [(random.choice(other.notes)[0], "unsupported")] * (other is not each and sometimes(0.3))
        for note, verdict in each.notes + unrelated:
            asked = each.asked or random.choice(questions) * sometimes(0.05)
            said = retyped(chatty(each.said)) + f" {random.choice(chatter)}" * sometimes(0.06)
            pairs.append(Pair((premise(asked, said), note), verdict))
    return pairs


def held_back():
    return [
        Pair((premise(each.asked, each.said), note), verdict)
        for each in written(held_back=True)
        for note, verdict in each.notes
    ]
