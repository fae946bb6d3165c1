"""Reads the example files, and varies an example as people's typing does."""

import random
import re
import zlib
from pathlib import Path

HERE = Path(__file__).parent
OPENERS = ("oh ", "ok ", "also ", "by the way, ", "btw ", "well, ", "yeah ", "and ", "so ", "hi, ", "fyi ", "hey ")
CLOSERS = (" btw", " lol", " fyi", ", thanks", " tbh", " :)", " haha", " if that helps")
SHORTHAND = {"you": "u", "your": "ur", "please": "pls", "and": "n", "with": "w", "because": "cos", "until": "til"}


def blocks(pattern):
    """The lines of each paragraph in the files that match, without comments."""
    for file in sorted(HERE.glob(pattern)):
        for block in file.read_text("utf-8").split("\n\n"):
            if lines := [line for line in block.splitlines() if line and not line.startswith("# ")]:
                yield lines


def labelled(pattern):
    """(line, label) for each line under a [label] line."""
    label = ""
    for line in (line for block in blocks(pattern) for line in block):
        if heading := re.fullmatch(r"\[([a-z_ ]+)\]", line):
            label = heading[1]
        else:
            yield line, label


def is_held_back(text):
    """One example in twelve is never trained on. It shows how training went, and serves to set thresholds."""
    return zlib.crc32(text.encode()) % 12 == 0


def sometimes(chance):
    return random.random() < chance


def retyped(text):
    if sometimes(0.5):
        text = text.rstrip(".!") + random.choice(["", "", ".", ".", "!"]) * (text[-1] not in "?:")
    if sometimes(0.3):
        text = text.replace("'", "")
    if sometimes(0.08):
        text = " ".join(SHORTHAND.get(word, word) for word in text.split())
    if sometimes(0.08) and (inner := list(re.finditer(r"(?<=[a-z]{2})[a-z]{2}(?=[a-z])", text))):
        slip = random.choice(inner)
        text = text[: slip.start()] + random.choice([slip[0][::-1], slip[0][0]]) + text[slip.end() :]
    return text


def chatty(text):
    if sometimes(0.12):
        return random.choice(OPENERS) + text
    if sometimes(0.05) and text[-1] not in "?:":
        return text.rstrip(".!") + random.choice(CLOSERS)
    return text
