"""What the layout of a message shows about whose words it holds."""

import re
from collections.abc import Iterator
from itertools import groupby

from afterturn.transcripts.sentences import Span

_LINE = re.compile(r"[^\n]+")
_FENCES = ("```", "~~~")
_TAG, _CLOSING_TAG = re.compile(r"<([a-z_-]{1,30})>"), re.compile(r"</([a-z_-]{1,30})>")
_STAMPED = re.compile(r"\[[\d/.,:T -]{4,30}(?:[AaPp][Mm]|Z)?\]|[\d/.-]{8,10}[ T,]{1,2}\d\d?:\d\d(?::\d\d| - )")
_MAIL = re.compile(r"(?:subject|fwd?): |from: [^@]{0,80}@|[-_ ]{0,20}(?:original|forwarded) message", re.IGNORECASE)
_SALUTATION = re.compile(r"dear [\w .'/-]{1,40}[,:]|(?:hi|hello|hey)(?: [\w.'-]{1,20}){0,2},$", re.IGNORECASE)
_SPEAKS = re.compile(r"\b(?:i|im|ive|my|me|we|our|always|never|please)\b", re.IGNORECASE)
# An apostrophe inside a word neither opens nor closes a quotation.
_QUOTATION = re.compile(
    r'(?<![\w"])"[^"]{1,2000}+"|“[^“”]{1,2000}+”|«[^«»]{1,2000}+»|„[^„“”]{1,2000}+[“”]|「[^「」]{1,2000}+」'
    r"|(?<!\S)['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,2000}+['’](?!\w)"
)


def set_off(text: str) -> Iterator[Span]:
    """Runs of lines that are fenced, wrapped in a tag, quoted with ">", or stamped with a time as in a log."""
    for is_set_off, run in groupby(_lines(text), lambda line: line[0]):
        if is_set_off:
            spans = [span for _, span in run]
            yield spans[0][0], spans[-1][1]


def has_layout(text: str) -> bool:
    return "\n" in text.strip() or ": " in text or bool(_QUOTATION.search(text))


def likely_borrowed(text: str) -> Iterator[Span]:
    """A rough guess for text that no model reads: quoted speech, and all that follows the head of a mail or letter."""
    length = len(text.strip())
    for found in _QUOTATION.finditer(text):
        words = len(found[0].split())
        # Marks around all of a message set it off from nothing.
        if len(found[0]) < length and (words > 5 or (words > 2 and _SPEAKS.search(found[0]))):
            yield found.span()
    for line in _LINE.finditer(text):
        if _MAIL.match(line[0].strip()) or (line.start() and _SALUTATION.match(line[0].strip())):
            yield line.start(), len(text)
            return


def _lines(text: str) -> Iterator[tuple[bool, Span]]:
    closer, closed_tags = "", set(_CLOSING_TAG.findall(text))
    for line in _LINE.finditer(text):
        bare, is_set_off = line[0].strip(), True
        if closer:
            closer = "" if closer in bare else closer
        elif bare.startswith((*_FENCES, '"""')):
            closer = "" if bare[:3] in bare[3:] else bare[:3]
        elif tag := _TAG.match(bare):
            closer = f"</{tag[1]}>" if tag[1] in closed_tags and f"</{tag[1]}>" not in bare else ""
        else:
            is_set_off = bare.startswith(">") or bool(_STAMPED.match(bare))
        yield is_set_off, line.span()
