"""No regular expression may take more than linear time: one that does holds the GIL, and with it every caller."""

import re

import pytest

from tests.patterns.backtracking import slow_input
from tests.patterns.discovery import patterns


def test_every_pattern_in_the_source_takes_linear_time():
    found = list(patterns())
    assert {"afterturn.transcripts.frameworks.claude._INJECTED", "afterturn.rpc.formats.FORMATS"} <= {
        where for where, _, _ in found
    }
    slow = [
        f"{where}: {attack[0]!r} + {attack[1]!r} * n + {attack[2]!r}"
        for where, pattern, method in found
        if (attack := slow_input(pattern, method))
    ]
    assert not slow, "Bound the repeat, make it possessive, begin it only at the start of a run, or use re2."


@pytest.mark.parametrize(
    "pattern",
    [
        # Three that 0.1.0 had.
        r"<((?:system|task)[-_][\w-]+)[^<>]*>.*?(?:</\1>|\Z)",
        r"(?<![.!?…])[.!?…؟।]++[\"'”’)\]]*+(?=\s)",
        r"```(?:json)?\s*(\{.*\})\s*```",
        r"[.!?]+\s",
        r"(?:a+)+b",
        r"\bfrom\b.*\bto\b",
        r"(?=.*\d)x",
    ],
)
def test_slow_patterns_are_caught(pattern):
    assert slow_input(re.compile(pattern, re.DOTALL))


@pytest.mark.parametrize("pattern", [r"\w+", r"(?<![.!?])[.!?]++\s", r"a.{0,200}b", r"\b(?:very |so )?good\w*"])
def test_linear_patterns_pass(pattern):
    assert slow_input(re.compile(pattern)) is None
