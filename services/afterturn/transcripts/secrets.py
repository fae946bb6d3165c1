"""Keeps secrets out of what is read from a conversation, also those that only the talk around them gives away."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import groupby

from afterturn.transcripts.secret_patterns import MENTIONS_PASSWORD, secret_spans
from afterturn.transcripts.sentences import Span, clause_spans, sentence_spans
from afterturn.transcripts.words import NEGATION

_MENTIONS_ACCESS = re.compile(
    r"\b(?:key|token|secret|credentials?|creds|pass|log ?in|sign in|klíč|schlüssel|clé|clave|chave|ключ|токен)\b",
    re.IGNORECASE,
)
_TOKEN = re.compile(r"[A-Za-z0-9!#$%&*+=@^~_/.:-]+")
_ADDRESS = re.compile(r"://|^[/~.]|\.[a-z]{2,}$|^\d+(?:st|nd|rd|th|[ap]m|-[a-z]+)$")
_PLAIN_NAME = re.compile(r"[A-Z]+-\d+|[a-z]+\d{0,2}(?:[-_./](?:[a-z]+\d{0,2}|\d{1,2}[a-z]?))+")
_RANDOM = re.compile(r"(?=(?:.*?[a-z][A-Z]){3})(?=(?:.*?\d[A-Za-z]){2})[\w+=-]{24,}")
_BARE_ANSWER = re.compile(r"(?!(?i:thanks))[!-~]{4,}")
_SENT_CODE = re.compile(
    r"\b(?:sent|texted|e-?mailed)\b[^.?!\n]{0,40}\bcode\b"
    r"|\bcode\b[^.?!\n]{0,30}\b(?:sent|texted|e-?mailed|received|authenticator|sms)\b",
    re.IGNORECASE,
)
_REQUEST = re.compile(
    r"\b(?:what|enter|provide|tell|give|type|share|confirm|read|paste|reply|send me|i(?:'ll)? need|i (?:have|get))\b"
    r"|(?:password|passphrase|code|pin)(?:, please)?[?:]",
    re.IGNORECASE,
)
_DIGIT_GROUPS = re.compile(r"(?<![\w-])\d(?:[ -]?\d){3,18}(?![\w-])")
# A few words that are no statement about the speaker, behind whatever introduces them.
_SHORT_ANSWER = re.compile(
    r"(?:(?:sure|ok|okay|yes|yeah|oh|um)[,.!]? ){0,2}+"
    r"(?:(?:i think )?(?:it|that)(?:['’]?s| is| was| should be):? |try )?+"
    r"(?!(?:i|my|we|our|no|not|yes|ok|okay|sure|thanks|thank|why|what|please|always|never)\b)"
    r"(?P<secret>\S{1,80}?(?: \S{1,80}?){0,5})[.!]?",
    re.IGNORECASE,
)
# A statement, and the words that tie it to a secret in the same clause.
_LEAD_IN = re.compile(
    r"(?P<statement>(?:\S++ ++){3,}?\S+?)(?<! is)(?<! are)"
    r"(?:(?:[,:] *| +(?:--|because|via|through|from|to|at|on) +)(?:(?:the|my|our) +(?:\S+ +)?)?| +(?:the|my|our) +)"
)
_REMEMBERED = 100
_REQUEST_CHARS = 240


class SecretFilter:
    """Reads the turns of a conversation in order, so it also knows a secret that is asked for or repeated."""

    def __init__(self) -> None:
        self._known: deque[str] = deque(maxlen=_REMEMBERED)
        self._was_mentioned = False
        self._was_requested = False

    def safe_sentences(self, text: str) -> list[str]:
        """The text's sentences, verbatim, less every clause that holds a secret."""
        sentences = list(sentence_spans(text))
        hidden = bytearray(len(text))
        for start, end in self._secrets(text, sentences):
            hidden[start:end] = b"\1" * (end - start)
        return [text[start:end] for sentence in sentences for start, end in _safe_runs(text, sentence, hidden)]

    def _secrets(self, text: str, sentences: list[Span]) -> Iterator[Span]:
        found = list(secret_spans(text))
        if self._was_mentioned and _BARE_ANSWER.fullmatch(text):
            found.append((0, len(text)))
        if self._was_requested:
            found += _answers(text, sentences)
        expecting = self._was_mentioned or self._was_requested
        for start, end in sentences:
            mentioned = bool(MENTIONS_PASSWORD.search(text, start, end))
            found += _odd_tokens(text, start, end, near_password=mentioned or expecting)
            expecting = mentioned and not any(start <= at < end for at, _ in found[-_REMEMBERED:])
        self._was_mentioned = not found and bool(MENTIONS_PASSWORD.search(text))
        self._was_requested = _requests_secret(text)
        yield from found
        for start, end in found:
            value = text[start:end].strip("\"'`")
            if len(value) >= 4 and not (value.isalpha() and len(value) < 7) and value not in self._known:
                self._known.append(value)
        for value in self._known:
            at = text.find(value)
            while at >= 0:
                yield at, at + len(value)
                at = text.find(value, at + len(value))


def holds_secret(text: str) -> bool:
    near_password = bool(MENTIONS_PASSWORD.search(text))
    return any(secret_spans(text)) or any(_odd_tokens(text, 0, len(text), near_password=near_password))


def _requests_secret(text: str) -> bool:
    """Only the end counts: a long answer that explains passwords somewhere asks for none."""
    ending = text[-_REQUEST_CHARS:]
    return bool((MENTIONS_PASSWORD.search(ending) or _SENT_CODE.search(ending)) and _REQUEST.search(ending))


def _answers(text: str, sentences: list[Span]) -> Iterator[Span]:
    """What may be the password or code that the turn before asked for."""
    for start, end in sentences[:2]:
        yield from (digits.span() for digits in _DIGIT_GROUPS.finditer(text, start, end))
    if sentences and (answer := _SHORT_ANSWER.fullmatch(text, *sentences[0])):
        yield answer.span("secret")


def _odd_tokens(text: str, start: int, end: int, *, near_password: bool) -> Iterator[Span]:
    """Words that look made up. The closer the talk is to passwords, the less odd they need to be."""
    near_access = _MENTIONS_ACCESS.search(text, start, end)
    for match in _TOKEN.finditer(text, start, end):
        token = match[0].rstrip(".:")
        mixed = re.search(r"[A-Za-z]", token) and re.search(r"\d|[!#$%&*@^]\w", token) and not _ADDRESS.search(token)
        if (
            (near_password and len(token) >= 6 and (mixed or token.isdigit()))
            or (near_access and len(token) >= 7 and mixed and not _PLAIN_NAME.fullmatch(token))
            or (mixed and _RANDOM.match(token[:64]))
        ):
            yield match.start(), match.start() + len(token)


def _safe_runs(text: str, sentence: Span, hidden: bytearray) -> Iterator[Span]:
    if hidden.find(1, *sentence) < 0:
        yield sentence
        return
    yield from _lead_in(text, next(clause_spans(text, *sentence)), hidden)
    for safe, run in groupby(clause_spans(text, *sentence), key=lambda clause: hidden.find(1, *clause) < 0):
        clauses = list(run)
        if safe and text[clauses[0][0] : clauses[-1][1]].strip():
            yield clauses[0][0], clauses[-1][1]


def _lead_in(text: str, clause: Span, hidden: bytearray) -> Iterator[Span]:
    """Of "We deploy on Mondays to postgres://…", the part before the secret and before any talk of it."""
    start, secret = clause[0], hidden.find(1, *clause)
    if secret < 0:
        return
    mentions = (rule.search(text, start, secret) for rule in (MENTIONS_PASSWORD, _MENTIONS_ACCESS))
    end = min([text.rfind(" ", start, secret) + 1, *(mention.start() for mention in mentions if mention)])
    # Cut short, "Never send the invoices to …" would forbid too much.
    if (found := _LEAD_IN.fullmatch(text, start, end)) and not NEGATION.search(found["statement"]):
        yield found.span("statement")
