"""Turns the files in sentences/ into examples. A heading there is a kind, then any marks.

The kinds and the voices are explained where they are used, in afterturn/distil/builtin/classifier.py.
Three headings leave the exact kind open: `lasting` is any topic, `no_withdrawal` is anything that takes nothing
back, and `unkept` is anything but a topic. The marks are `standing`, `ordinary` (not standing) and `temporary`.
"""

import random
import re
from dataclasses import dataclass, replace

import pair_examples
from examples import chatty, is_held_back, labelled, retyped, sometimes

TOPICS = [
    *("profile", "work", "people", "health", "food", "interests", "travel", "preferences", "instructions"),
    *("projects", "events", "knowledge", "account"),
]
WITHDRAWALS = ["withdraws", "unsays", "denies"]
CHATTER = ["greeting", "acknowledgement", "reaction", "question", "command", "passing"]
KINDS = [
    *TOPICS,
    *WITHDRAWALS,
    *CHATTER,
    *("commonplace", "hypothetical", "schema", "error", "secret", "fragment", "leans", "amends", "foreign"),
    *("aside", "commitment", "reply"),
]
OPEN_KINDS = {
    "lasting": TOPICS,
    "no_withdrawal": [kind for kind in KINDS if kind not in WITHDRAWALS],
    "unkept": [kind for kind in KINDS if kind not in TOPICS + WITHDRAWALS],
    "": KINDS,
}
VOICES = ["own", "introduces", "imagines", "plays", "disowns", "asks", "returns"]
ASSISTANT = "assistant"
JOINTS = [" ", " ", ", ", ", ", " and ", ", and ", " but ", " - ", "; ", " btw ", " also ", ", oh and "]
LEAD_JOINTS = [" ", " ", " ", " ", ", ", ", ", " - ", ": "]
POINTS = re.compile(r"\b(?:this|these|that|following|below|above|pretend|imagine)\b", re.IGNORECASE)
PRONOUN = re.compile(r"\b(?:it|its|s?he|s?hes|him|her|they|them|that|there)\b", re.IGNORECASE)
WITHDRAWS = re.compile(r"wrong|not (?:mine|me|ours)\b")


@dataclass
class Example:
    """What is None is not known, and is not trained on."""

    text: str | tuple[str, str]
    kind: str = ""
    voice: str | None = None
    standing: bool | None = None
    temporary: bool | None = None
    cuts: list[int] | None = None
    """Where a new part of a run-on sentence begins."""
    original: str = ""
    """The text before it was varied."""
    length: int = 0


def marked(text, label):
    kind, *marks = label.split()
    example = Example(text, kind)
    if kind in TOPICS or marks:
        example.temporary = "temporary" in marks
    if "standing" in marks or "ordinary" in marks or (kind in TOPICS and kind not in ("health", "food")):
        example.standing = "standing" in marks or kind == "instructions"
    return example


def written():
    for name in ("keep", "skip", "take_back", "not_english"):
        for text, label in labelled(f"sentences/{name}*.txt"):
            may_frame = label == "hypothetical" or (label in ("command", "question") and POINTS.search(text))
            yield replace(marked(text, label), voice=None if may_frame else "own", cuts=[])
    for text, voice in labelled("sentences/voice*.txt"):
        yield Example(text, "" if voice in ("own", "returns") else "unkept", voice)
    for text, voice in labelled("sentences/leads.txt"):
        yield Example(text, "", voice)
    for line, label in labelled("sentences/answers*.txt"):
        yield marked(tuple(line.split(" | ")), label)
    for text, kind in labelled("sentences/assistant.txt"):
        yield Example((ASSISTANT, text), kind)
    for line, kind in labelled("sentences/run_ons*.txt"):
        parts = line.split(" | ")
        yield Example(" ".join(parts), kind, "own", cuts=_ends(parts, " "))


def from_pairs():
    """What replaces a fact must be kept in the first place."""
    for earlier, laters in pair_examples.written(held_back=False):
        for kind, text in [("same", earlier), *laters]:
            if kind == "retracts":
                yield Example(text, "withdraws", "own")
            elif kind != "both":
                yield _stated(text)
    for group in pair_examples.pattern_groups():
        subjects = pair_examples.SUBJECTS[group["of"][0]] if group["of"] else [""]
        for line in group["one"] + group["many"] + group["new"] + group["end"]:
            text = pair_examples.filled(line, *random.sample(group["values"], 2), random.choice(subjects))
            yield (
                Example(text, "withdraws", "own") if line in group["end"] and WITHDRAWS.search(line) else _stated(text)
            )


def _stated(text):
    if "? " in text:
        question, answer = text.split("? ", 1)
        return Example((f"{question}?", answer), "lasting")
    return Example(text, "" if PRONOUN.match(text) else "lasting", "own")


def run_on(statements, chatter):
    parts = random.choices(statements, k=random.choice([0, 1, 1, 1, 2]))
    kind = "lasting" if parts else "unkept"
    parts += random.choices(chatter, k=2 - len(parts) + sometimes(0.2))
    *firsts, last = (retyped(part.text) for part in random.sample(parts, len(parts)))
    texts, joint = [*(text.rstrip(".!?") for text in firsts), last], random.choice(JOINTS)
    return Example(joint.join(texts), kind, "own", cuts=_ends(texts, joint))


def with_reason(statement, question):
    """As "Since I'm vegan, what can I cook?" is."""
    reason = f"{random.choice(['since', 'as', 'because', 'given that'])} {statement.text.rstrip('.!')}"
    asked = question.text.rstrip("?")
    parts, joint = ([reason, asked], ", ") if sometimes(0.5) else ([asked, reason], random.choice([", ", " "]))
    return Example(joint.join(parts) + "?", "lasting", "own", cuts=_ends(parts, joint))


def led_in(lead, voice, statement):
    """As "my aunt texted I have moved" is, where no mark shows whose words follow."""
    parts, joint = [chatty(lead), retyped(statement.text)], random.choice(LEAD_JOINTS)
    if voice == "own":
        return Example(joint.join(parts), statement.kind, voice)
    return Example(joint.join(parts), "unkept", voice, cuts=_ends(parts, joint))


def _ends(parts, joint):
    return [len(joint.join(parts[:count])) for count in range(1, len(parts))]


def varied(example):
    if example.cuts or example.kind == "foreign":
        return example
    if isinstance(example.text, tuple):
        return replace(example, text=(example.text[0], retyped(example.text[1])))
    text = retyped(chatty(example.text))
    if example.voice not in (None, "own") and sometimes(0.3):
        text = text.rstrip(".:?") + random.choice(["", ":", "."])
    return replace(example, text=text, original=example.text)


def epoch():
    examples = [example for example in written() if not is_held_back(str(example.text))]
    short = [each for each in examples if each.cuts == [] and len(each.text) < 50]
    statements = [each for each in short if each.kind in TOPICS and not PRONOUN.search(each.text)]
    chatter = [each for each in short if each.kind in CHATTER and each.voice]
    questions = [each.text[0] for each in examples if isinstance(each.text, tuple) and each.text[0] != ASSISTANT]
    closings = [each.text[0] for each in examples if isinstance(each.text, tuple) and each.kind == "passing"]
    requests = [each for each in chatter if each.kind in ("question", "command")]
    # The user passes over the question and says something else.
    asides = [Example((random.choice(closings), each.text), "aside") for each in random.sample(statements, 200)]
    asides += [Example((random.choice(questions), each.text), "aside") for each in random.sample(statements, 100)]
    asides += [Example((random.choice(questions), each.text), "unkept") for each in random.sample(requests, 80)]
    # Nor does small talk answer a question, or make the assistant's statement the user's.
    polite = [each for each in chatter if each.kind in ("greeting", "reaction") or each.text.startswith("Thank")]
    asides += [Example((random.choice(questions), each.text), "aside") for each in random.sample(polite, 90)]
    asides += [Example((random.choice(statements).text, each.text), "aside") for each in random.sample(polite, 90)]
    borrowed = [example for example in from_pairs() if sometimes(0.3)]
    personal = [each for each in statements if each.text.startswith(("I ", "I'm ", "My ", "We "))]
    asked = [each for each in requests if each.kind == "question"]
    reasons = [with_reason(random.choice(personal), random.choice(asked)) for _ in range(140)]
    spoken = personal + random.sample([each for each in statements if each.kind == "instructions"], 60)
    leads = [lead for lead in labelled("sentences/leads.txt") if not is_held_back(lead[0])]
    led = [led_in(*lead, random.choice(spoken)) for lead in leads * 2]
    run_ons = [run_on(statements, chatter) for _ in range(800)]
    return [*map(varied, examples + asides + borrowed), *reasons, *led, *run_ons]


def short_epoch():
    """All examples that give a cue to whose words are near, which are the hardest, and half of the others."""
    return [example for example in epoch() if example.voice not in (None, "own") or sometimes(0.5)]


def held_back():
    return [example for example in written() if is_held_back(str(example.text))]
