"""Makes messages in which others' words stand between ⟦ and ⟧, from those in voices/ and from single sentences."""

import random
import re
from collections import defaultdict
from dataclasses import dataclass

from examples import blocks, chatty, is_held_back, labelled, retyped, sometimes
from sentence_examples import CHATTER, PRONOUN, TOPICS

VOICES = ("own", "other")
LINE_BREAK = " ¶ "
MARKED = re.compile(r"⟦([^⟧]*)⟧")
MORE_OF_OWN = ("", "", "", "btw ", "also ", "and ", "for context ", "fyi ")
GAPS = (" ", " ", "\n", "\n\n", "\n\n")
SENDERS = ("Accounts", "Rui Vaz", "no-reply", "Help Desk", "M. Okoro", "Parcel Team", "Ilse Brandt", "HR", "Jun")
MAIL_OPENINGS = ("", "", "", "---------- Forwarded message ---------\n", "-----Original Message-----\n")


@dataclass
class Message:
    text: str
    others: list[tuple[int, int]]
    length: int = 0


def unmarked(marked):
    text, others = "", []
    for at, part in enumerate(MARKED.split(marked.replace("\n", LINE_BREAK))):
        others += [(len(text), len(text) + len(part))] * (at % 2)
        text += part
    return Message(text, others)


def written(*, held_back):
    lines = (line for block in blocks("voices/*.txt") for line in block)
    return [line.replace("\\n", "\n") for line in lines if is_held_back(line) == held_back]


class Composer:
    """Any statement may be anyone's, so that only what stands around it can tell."""

    def __init__(self):
        self.lines = defaultdict(list)
        for file in ("voice", "leads", "headings"):
            for text, cue in labelled(f"sentences/{file}.txt"):
                self.lines[f"{file} {cue}"].append(text)
        for text, label in (*labelled("sentences/keep.txt"), *labelled("sentences/skip.txt")):
            if label.split()[0] in TOPICS:
                self.lines["statement"].append(text)
            elif label in CHATTER and not PRONOUN.search(text) and "this" not in text.lower():
                self.lines["chatter"].append(text)

    def line(self, kind):
        return random.choice(self.lines[kind])

    def sentence(self, kind):
        text = chatty(self.line(kind)) if kind == "statement" else self.line(kind)
        return text if text[-1] in ".!?:" else text + "."

    def statements(self, *counts):
        return " ".join(self.sentence("statement") for _ in range(random.choice(counts)))

    def maybe_own(self, chance, gap):
        return gap + random.choice(MORE_OF_OWN) + self.sentence("statement") if sometimes(chance) else ""

    def own_account(self, *counts):
        """Without these, the model takes any long run of statements for a paste."""
        kinds = random.choices(["statement", "chatter", "voice own"], [8, 2, 1], k=random.choice(counts))
        return random.choice([" ", " ", " ", "\n", "\n- "]).join(map(self.sentence, kinds))

    def paste(self):
        text = self.statements(1, 1, 2, 2, 3, 5, 8)
        return f'⟦"{text}"⟧' if sometimes(0.15) else f"⟦{text}⟧"

    def mail(self):
        sender, subject = random.choice(SENDERS), " ".join(self.line("chatter").split()[:3])
        address = f"{sender.split()[-1]}@{random.choice(SENDERS).split()[-1]}.example".lower()
        fields = [f"To: {random.choice(SENDERS)}", f"Date: {random.randint(1, 28)} May", f"Subject: {subject}"]
        origin = random.choice([f"From: {sender} <{address}>", f"From: {address}"])
        head = "\n".join([origin, *random.sample(fields, random.randint(0, 3))])
        body = random.choice(GAPS[2:]).join(self.statements(1, 1, 2, 3) for _ in range(random.choice([1, 1, 2])))
        signature = f"\n\n{sender}" if sometimes(0.4) else ""
        return f"⟦{random.choice(MAIL_OPENINGS)}{head}{random.choice(GAPS[2:])}{body}{signature}⟧"

    def composed(self):
        gap, opening = random.choice(GAPS), self.own_account(1, 1, 2, 5) + " " if sometimes(0.2) else ""
        closing = f"{gap}{self.sentence('voice asks')}{self.maybe_own(0.5, ' ')}" if sometimes(0.4) else ""
        back = f"{gap}{self.sentence('voice returns')}{self.maybe_own(0.8, ' ')}" if sometimes(0.4) else ""
        lead = self.line("voice introduces")
        made_up = self.sentence("voice plays" if sometimes(0.25) else "voice imagines")
        lead += random.choice([":", "."]) if gap == " " and lead[-1] not in ".:?" else ""
        own = [self.sentence("voice own"), *(self.sentence(random.choice(["statement", "chatter"])) for _ in "ab")]
        before_mail = random.choice(["", f"{lead}\n\n", f"{self.line('voice asks')}\n", f"{self.statements(1)}\n\n"])
        heading = self.line(random.choice(["headings own", "headings own", "leads own"]))
        quotation = f'⟦"{self.line("statement").rstrip(".")}"⟧'
        remark = self.line(random.choice(["statement", "chatter"]))
        return random.choices(
            [
                f"{before_mail}{self.mail()}{closing and GAPS[-1] + closing.lstrip()}",
                f"{lead}\n⟦> {self.statements(1, 2)}⟧{self.maybe_own(0.8, random.choice(GAPS[2:]))}",
                f"{opening}{lead}{gap}{self.paste()}{closing}",
                f"{opening}{self.line('leads introduces')} ⟦{self.statements(1)}⟧{closing}",
                f"{self.line('leads introduces')} {quotation} {random.choice(['and', 'but', 'so'])} {remark}",
                f"{self.paste()}{gap}{self.sentence('voice disowns')}{self.maybe_own(0.4, ' ')}",
                f"{opening}⟦{made_up}{gap}{self.statements(1, 2, 3)}⟧{back}",
                f"{opening}⟦{self.line('leads imagines')} {self.statements(1, 2)}⟧{back}",
                f"{self.line('leads own')} {self.statements(1, 1, 2, 5)}",
                gap.join(random.sample(own, 3) if sometimes(0.5) else own[:2]),
                self.own_account(4, 5, 6, 8, 15),
                f"{heading}{random.choice([':', ':', '.', ''])}{gap}{self.own_account(1, 2, 3, 5, 8, 15)}",
                f"{self.statements(1, 2)}\n⟦> {self.statements(1, 2)}⟧\n{self.sentence('voice asks')}",
            ],
            [5, 2, 22, 10, 3, 12, 12, 4, 6, 14, 9, 10, 2],
        )[0]

    def reworded(self, marked):
        """With other claims in the paste, or with more of the user's own after it."""
        if sometimes(0.25) and marked.count("⟦") == 1 and re.search(r"(?:\n|: )⟦", marked):
            marked = MARKED.sub(lambda paste: f"⟦{paste[1]} {self.statements(1, 2, 4)}⟧", marked)
        return marked + (self.maybe_own(0.2, " ") if marked[-1] in ".?" else "")


def typed(marked):
    """Each stretch in its own way, since the user and the other may type alike or not."""
    if sometimes(0.15):
        marked = marked.replace("\n\n", "\n")
    if sometimes(0.2):
        return _casual(marked)
    parts = re.split("(?=⟦)|(?<=⟧)", marked)
    casual_own = sometimes(0.25)
    parts = [_casual(part) if casual_own and not part.startswith("⟦") else part for part in parts]
    return "".join(parts[:-1]) + (retyped(parts[-1]) if parts[-1].strip() and "⟧" not in parts[-1] else parts[-1])


def _casual(text):
    return re.sub(r"\.(?=⟧?(?:\n|$))|'", "", text.lower())


def epoch():
    composer = Composer()
    messages = [*map(composer.reworded, written(held_back=False)), *(composer.composed() for _ in range(1600))]
    return [unmarked(typed(message)) for message in messages]


def held_back():
    return [unmarked(message) for message in written(held_back=True)]
