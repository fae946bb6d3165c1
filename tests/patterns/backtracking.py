"""Finds input on which a regular expression takes more than linear time, by counting steps and not seconds.

The matcher here backtracks as Python's does. Only a repeat without a small bound can make time grow faster than the
text, so those are what it counts, and each one suggests the texts to try: the way to it, then its body many times.
"""

import random
import re
from functools import cache
from itertools import takewhile
from re import _compiler, _parser
from re import _constants as op

REPEATS = (op.MAX_REPEAT, op.MIN_REPEAT, op.POSSESSIVE_REPEAT)
LOOKAROUNDS = (op.ASSERT, op.ASSERT_NOT)
CHARACTERS = (op.LITERAL, op.NOT_LITERAL, op.IN, op.ANY)
SMALL_BOUND = 1000
ROUNDS = 3
ENOUGH_STEPS = 200_000


class Runaway(Exception):
    pass


def slow_input(pattern, method="finditer"):
    """`(start, piece, end)` such that time is not linear in the number of pieces, or None."""
    matcher = Matcher(pattern)
    for start, piece, end in suspects(matcher):
        if all(matcher.speeds_up(start, piece, end, count, method) for count in (2, 6, 16)):
            return start, piece, end
    return None


def suspects(matcher):
    chance, found = random.Random(1), {}
    for _ in range(ROUNDS):
        repeats = list(matcher.tree.ways_to_repeats("", chance))
        for way, body in repeats:
            other = chance.choice(repeats)[1].sample(chance)
            for piece in (*body.members(), body.sample(chance), body.sample(chance) + other):
                for shape in ((way, piece), ("", way + piece), ("", way + piece + other)):
                    found[*shape, chance.choice(("", "\0", "\n\0"))] = None
    return found


class Matcher:
    def __init__(self, pattern):
        parsed = _parser.parse(pattern.pattern, pattern.flags)
        source = pattern.pattern if isinstance(pattern.pattern, str) else pattern.pattern.decode("latin-1")
        self.alphabet = sorted({*"aA0 \n.-_é中", *(each for each in source if not each.isalnum())})
        self.state, self.text, self.groups, self.steps = parsed.state, "", {}, 0
        self.tree = Node(self, None, parsed, parsed.state.flags & ~re.ASCII | re.UNICODE)

    def speeds_up(self, start, piece, end, count, method):
        """Whether each further `count` pieces cost more than those before."""
        try:
            first, second, third = (self.count(start + piece * count * n + end, method) for n in (1, 2, 3))
        except Runaway:
            return True
        return (third - second) - (second - first) >= max(1, count * count // 8)

    def count(self, text, method):
        self.text, self.steps, at = text, 0, 0
        if method != "finditer":
            any(method == "match" or end == len(text) for end in self.tree.ends(0))
        while method == "finditer" and at <= len(text) and (start := self.tree.opening().search(text, at)):
            at = max(next(self.tree.ends(start.start()), 0), start.start() + 1)
        return self.steps

    def step(self, counted):
        self.steps += counted
        if self.steps > ENOUGH_STEPS:
            raise Runaway


class Node:
    """A part of a parsed pattern. One of the kind None is a sequence."""

    def __init__(self, matcher, kind, value, flags):
        self.matcher, self.kind, self.value, self.flags = matcher, kind, value, flags
        if kind is None:
            self.parts = [Node(matcher, *part, flags) for part in value]
        elif kind is op.BRANCH:
            self.parts = [Node(matcher, None, option, flags) for option in value[1]]
        elif kind is op.SUBPATTERN:
            self.parts = [Node(matcher, None, value[3], (flags | value[1]) & ~value[2])]
        elif kind is op.ATOMIC_GROUP:
            self.parts = [Node(matcher, None, value, flags)]
        elif kind in (*REPEATS, *LOOKAROUNDS):
            self.parts = [Node(matcher, None, value[-1], flags)]
        else:
            assert kind in (*CHARACTERS, op.AT, op.GROUPREF, op.FAILURE), f"the matcher does not know {kind}"
            self.parts = []
        self.unbounded = kind in REPEATS and value[1] > SMALL_BOUND
        self.counts = self.unbounded or kind is op.GROUPREF or any(part.counts for part in self.parts)
        self.members = cache(self._members)
        self.native = cache(lambda: self._compile(self.value if kind is None else [(kind, value)]).match)
        self.opening = cache(lambda: self._compile(self._opening()))

    def _compile(self, content):
        self.matcher.state.flags = self.flags
        return _compiler.compile(self._parsed(content))

    def _parsed(self, content):
        return _parser.SubPattern(self.matcher.state, list(content))

    def _opening(self):
        """What must match before any step is counted, so that the real engine can skip the other places."""
        if self.kind is None:
            plain = len(list(takewhile(lambda part: not part.counts, self.parts)))
            return [*self.value[:plain], *(self.parts[plain]._opening() if self.counts else ())]
        if self.kind is op.BRANCH:
            return [(op.BRANCH, (None, [self._parsed(option._opening()) for option in self.parts]))]
        if self.kind is op.SUBPATTERN:
            return [(op.SUBPATTERN, (None, *self.value[1:3], self._parsed(self.parts[0]._opening())))]
        return self.parts[0]._opening() if self.kind in REPEATS and self.value[0] else []

    def ends(self, at):
        """Each position at which it can end, in the order in which Python would try them."""
        matcher, kind = self.matcher, self.kind
        if not self.counts:
            # What has no steps to count is left to the real engine, as far as that can tell.
            found = self.native()(matcher.text, at)
            if found and (not self.parts or kind in LOOKAROUNDS):
                yield found.end()
                return
            if not found:
                return
        elif kind is None and not self.opening().match(matcher.text, at):
            return
        if kind is None:
            yield from self._sequence(0, at)
        elif kind is op.BRANCH:
            for option in self.parts:
                yield from option.ends(at)
        elif kind is op.SUBPATTERN:
            for end in self.parts[0].ends(at):
                matcher.groups[self.value[0]] = matcher.text[at:end]
                yield end
        elif kind is op.GROUPREF:
            if matcher.text.startswith(said := matcher.groups.get(self.value, ""), at):
                yield at + len(said)
        elif kind in LOOKAROUNDS:
            if (next(self.parts[0].ends(at), None) is not None) == (kind is op.ASSERT):
                yield at
        elif kind in (op.ATOMIC_GROUP, op.POSSESSIVE_REPEAT):
            ends = self._repeat(at) if kind in REPEATS else self.parts[0].ends(at)
            if (end := next(ends, None)) is not None:
                yield end
        else:
            yield from self._repeat(at)

    def _sequence(self, index, at):
        if index == len(self.parts):
            yield at
            return
        for end in self.parts[index].ends(at):
            yield from self._sequence(index + 1, end)

    def _repeat(self, at):
        least, most, _ = self.value
        # On short texts a bound such as 200 would look like none.
        most = most if self.unbounded else min(most, least + 2)
        lazy, rounds = self.kind is op.MIN_REPEAT, []
        while at is not None or rounds:
            if at is not None:
                self.matcher.step(self.unbounded)
                if lazy and len(rounds) >= least:
                    yield at
                rounds.append((at, self.parts[0].ends(at) if len(rounds) < most else iter(())))
            start, ends = rounds[-1]
            at = next((end for end in ends if end > start or len(rounds) <= least), None)
            if at is None:
                rounds.pop()
                if not lazy and len(rounds) >= least:
                    yield start

    def _members(self):
        """One character of each sort that it matches alone."""
        node = self.parts[0] if self.kind is None and len(self.parts) == 1 else self
        if node.kind not in CHARACTERS:
            return []
        if node.kind is op.LITERAL:
            return [chr(node.value)]
        named = (
            []
            if node.kind is not op.IN
            else [
                chr(value if kind is op.LITERAL else value[0])
                for kind, value in node.value
                if kind in (op.LITERAL, op.RANGE)
            ]
        )
        return [each for each in dict.fromkeys(named + self.matcher.alphabet) if node.native()(each)]

    def sample(self, chance):
        """Text that it is likely to match."""
        if self.kind in CHARACTERS:
            return chance.choice(self.members() or [""])
        if self.kind is op.BRANCH:
            return chance.choice(self.parts).sample(chance)
        if self.kind in REPEATS:
            return "".join(self.parts[0].sample(chance) for _ in range(self.value[0] or chance.randrange(2)))
        if self.kind is op.ASSERT_NOT or (self.kind is op.ASSERT and self.value[0] > 0):
            return ""
        return "".join(part.sample(chance) for part in self.parts)

    def ways_to_repeats(self, way, chance):
        """Each unbounded repeat's body, with text that leads to it."""
        if self.unbounded:
            yield way, self.parts[0]
        for part in self.parts if self.counts else ():
            yield from part.ways_to_repeats(way, chance)
            if self.kind is None:
                way += part.sample(chance)
