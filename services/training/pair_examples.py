"""Makes pairs of an earlier and a later statement, from those written out and from patterns.

A pattern group speaks of one subject. {x} is the earlier value and {y} another, both drawn from `values`.

    one     states a value of which there is one at a time, so that another value ends it
    many    states a value that may stand beside others
    new     changes {x} to {y}
    end     ends {x}
    beside  is a near miss: it ends nothing
    about   names the subject, in a request to forget it
    alike   "no" if two wordings of one value do not say quite the same
    of      names the family in subjects.txt from which {s} is drawn
    weight  says how much more often than others the group is drawn
"""

import random
import re
from collections import defaultdict
from dataclasses import dataclass, replace

from examples import blocks, chatty, is_held_back, labelled, retyped, sometimes

RELATIONS = ("both", "same", "ends")
WRITTEN = {"both": "both", "same": "same", "replaces": "ends", "retracts": "ends"}
# They open remarks as well as corrections, so that alone they mean nothing.
LEAD_INS = ("actually ", "update: ", "sorry, ", "correction: ", "oh wait, ", "quick update, ", "heads up, ", "no, ")
RELATIVES = ("sister", "friend", "neighbour", "colleague", "dad", "client", "son")
FORGET = [line for block in blocks("pairs/forget.txt") for line in block]
SUBJECTS = {
    family: names.split(" | ")
    for block in blocks("pairs/subjects.txt")
    for family, names in (line.split(": ", 1) for line in block)
}


@dataclass
class Pair:
    text: tuple[str, str]
    relation: str
    wording: str = ""
    """The line that the later statement was made from."""
    length: int = 0


def written(*, held_back):
    for earlier, *lines in blocks("pairs/statements*.txt"):
        if is_held_back(earlier) == held_back:
            yield earlier, [line.split(": ", 1) for line in lines]


def pattern_groups():
    for lines in blocks("pairs/patterns_*.txt"):
        yield defaultdict(list, {key: rest.split(" | ") for key, rest in (line.split(": ", 1) for line in lines)})


def from_written(groups):
    for earlier, laters in groups:
        wordings = [earlier, *(text for kind, text in laters if kind == "same")]
        for kind, later in laters:
            if kind == "same":
                yield Pair(tuple(random.sample([earlier, later], 2)), "same", later)
            elif kind == "both" and sometimes(0.15):
                yield Pair((later, earlier), "both", later)
            else:
                yield Pair((earlier if sometimes(0.6) else random.choice(wordings), later), WRITTEN[kind], later)
        yield Pair((earlier, random.choice(random.choice(groups)[1])[1]), "both", "unrelated")


def filled(line, x, y, subject):
    return line.replace("{x}", x).replace("{y}", y).replace("{s}", subject)


def from_pattern(group, other):
    """One pair, or None if the group lacks the lines for the kind that was drawn."""
    x, y, z = random.sample(group["values"], 3)
    subject, other_subject = random.sample(SUBJECTS[group["of"][0]], 2) if group["of"] else ("", "")

    def line(*keys, of=group):
        return random.choice([each for key in keys for each in of[key]] or [""])

    def forget(about):
        return about and random.choice(FORGET).replace("{}", about)

    state, alike = "one" if group["one"] else "many", not group["alike"]
    first, another, ending, remark, change = line(state), line(state), line("end"), line("beside"), line("new")
    if "{y}" in change and "{x}" not in change and state == "one" and sometimes(0.15):
        first, alike = change.replace("{y}", "{x}"), False
    elif sometimes(0.3):
        another = first
    names_value, mine = "{x}" in first, re.match(r"(?i)(?:my|our) (.*)", another)
    same_values, next_values = (x, y, subject), (y, z, subject)
    elsewhere = (*random.sample(other["values"], 2), subject)
    on_subject = "{s}" in first and "{s}" in (about_subject := line(state, "new", "end"))
    choices = [
        (14, first, names_value and "{x}" in another and another, next_values, "ends" if state == "one" else "both"),
        (22, first, change, same_values, "ends"),
        (12, first, ending, same_values, "ends"),
        (4, first, forget(line("about")), same_values, "ends"),
        (5, first, alike and another, same_values, "same"),
        (26, first, remark, same_values, "both"),
        (4, "{x}" not in remark and remark, line(state, "new"), (x, z, subject), "both"),
        (6, first, names_value and "{x}" in ending and ending, next_values, "both"),
        (3, first, mine and f"my {random.choice(RELATIVES)}'s {mine[1]}", next_values, "both"),
        (22, first, on_subject and "{x}" not in about_subject and about_subject, (x, y, other_subject), "both"),
        (8, first, on_subject and state == "one" and another, (y, z, other_subject), "both"),
        (20 if subject else 6, first, line("new", "one", "many", of=other), elsewhere, "both"),
        (3, first, not subject and forget(line("about", of=other)), elsewhere, "both"),
    ]
    _, earlier, later, values, relation = random.choices(choices, [choice[0] for choice in choices])[0]
    if earlier and later:
        return Pair((filled(earlier, *same_values), filled(later, *values)), relation, f"{relation} {later}")
    return None


def from_patterns(count):
    groups = list(pattern_groups())
    weights = [int(group["weight"][0]) if group["weight"] else 3 if group["of"] else 1 for group in groups]
    for group in random.choices(groups, weights, k=count):
        # Another property of the same subject, or else a subject that is not this one in other words.
        others = [each for each in groups if each["of"] == group["of"] and each is not group]
        others = [each for each in others if not {*each["values"]} & {*group["values"]}]
        if pair := from_pattern(group, random.choice(others) if others else defaultdict(list, values="xy")):
            yield pair


def on_one_topic(count):
    """Facts that merely share a topic, as most neighbours in a real memory do."""
    topics = defaultdict(list)
    for text, label in labelled("sentences/keep*.txt"):
        if label.split()[0] not in ("profile", "work", "account"):
            topics[label].append(text)
    for texts in random.choices(list(topics.values()), [len(each) for each in topics.values()], k=count):
        yield Pair(tuple(random.sample(texts, 2)), "both", texts[0])


def from_stories(count):
    """One person's talk about one subject, which shares many words and corrects nothing."""
    for story in random.choices(list(blocks("pairs/stories*.txt")), k=count):
        yield Pair(tuple(random.sample(story, 2)), "both")


def drawn(count, errors):
    """`errors` says how wrong the model last was on each wording. What it knows already is drawn less often."""
    pairs = [*from_written(list(written(held_back=False))), *from_patterns(2 * count), *on_one_topic(count // 6)]
    pairs.sort(key=lambda pair: random.expovariate(0.25 + errors.get(pair.wording, 0.5)))
    return [*map(varied, pairs[:count])]


def drawn_with_stories(count, errors):
    return [*map(varied, from_stories(count // 4)), *drawn(count - count // 4, errors)]


def epoch():
    pairs = [*from_written(list(written(held_back=False))), *from_patterns(5000), *on_one_topic(700)]
    return [*map(varied, [*pairs, *from_stories(2200)])]


def varied(pair):
    return replace(pair, text=(retyped(chatty(pair.text[0])), retyped(_led_in(pair.text[1]))))


def held_back():
    return [
        Pair((earlier, text), WRITTEN[kind]) for earlier, laters in written(held_back=True) for kind, text in laters
    ]


def _led_in(text):
    return random.choice(LEAD_INS) + text if sometimes(0.12) else chatty(text)
