"""What the layout of a message shows about whose words it holds."""

import re
from collections.abc import Iterator

from afterturn.transcripts.sentences import Span

_LINE = re.compile(r"[^\n]+")
_FENCES = ("```", "~~~")
_TAG = re.compile(r"<([a-z_-]{1,30})>")
_STAMPED = re.compile(r"\[[\d/.,:T -]{4,30}(?:[AaPp][Mm]|Z)?\]|[\d/.-]{8,10}[ T,]{1,2}\d\d?:\d\d(?::\d\d| - )")
_MAIL = re.compile(r"(?:subject|fwd?): |from: [^@]{0,80}@|[-_ ]{0,20}(?:original|forwarded) message", re.IGNORECASE)
_SALUTATION = re.compile(r"dear [\w .'/-]{1,40}[,:]|(?:hi|hello|hey)(?: [\w.'-]{1,20}){0,2},$", re.IGNORECASE)
_SIGN_OFF = re.compile(
    r"(?:(?:(?:kind|best|warm) )?regards|(?:yours )?(?:sincerely|faithfully)|best wishes)\b"
    r"|(?:best|(?:many )?thanks|thank you|cheers|love|yours|warmly),(?: \w{1,20}){0,2}$",
    re.IGNORECASE,
)
# An apostrophe inside a word neither opens nor closes a quotation.
_QUOTATION = re.compile(
    r'(?<![\w"])"[^"]{1,2000}+"|“[^“”]{1,2000}+”|«[^«»]{1,2000}+»|„[^„“”]{1,2000}+[“”]|「[^「」]{1,2000}+」'
    r"|(?<!\S)['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,2000}+['’](?!\w)"
)


def set_off(text: str) -> Iterator[Span]:
    """Lines that are fenced, wrapped in a tag, quoted with ">", or stamped with a time as in a log."""
    closer = ""
    for line in _LINE.finditer(text):
        bare = line[0].strip()
        if closer:
            closer = "" if closer in bare else closer
        elif bare.startswith((*_FENCES, '"""')):
            closer = "" if bare[:3] in bare[3:] else bare[:3]
        elif tag := _TAG.match(bare):
            closer = "" if f"</{tag[1]}>" in bare else f"</{tag[1]}>"
        elif not bare.startswith(">") and not _STAMPED.match(bare):
            continue
        yield line.span()


def quotations(text: str) -> Iterator[Span]:
    return (found.span() for found in _QUOTATION.finditer(text))


def opens_mail(line: str) -> bool:
    return bool(_MAIL.match(line))


def opens_letter(line: str) -> bool:
    return bool(_SALUTATION.match(line))


def signs_off(line: str) -> bool:
    return bool(_SIGN_OFF.match(line))
