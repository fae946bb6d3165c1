"""Picks the statements in a user's message that will still be true and useful later."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from afterturn.distil.builtin.claims import read_claim
from afterturn.distil.builtin.classifier import Classifier, Verdict
from afterturn.distil.builtin.languages import states_something_lasting
from afterturn.distil.builtin.topics import NOTES
from afterturn.distil.contract import Sentence

# What people say of themselves gets the benefit of the doubt.
_KEEP_ABOVE, _KEEP_PERSONAL_ABOVE = 0.4, 0.15
_PERSONAL = re.compile(r"\b(?:i|me|my|we|our)\b", re.IGNORECASE)
_CLEARLY_PASSING = ("passing", "hypothetical", "command", "question", "schema", "error", "secret")

_QUESTION = re.compile(r"[?？؟]\W*$|^¿")
_STANDING_REQUEST = re.compile(
    r"^(?:please )?(?:can|could|would|will) you (?:please )?"
    r"(?:always|never|stop|remember that|.*\b(?:from now on|in (?:the )?future|going forward))\b",
    re.IGNORECASE,
)
_REQUEST_AFTER = re.compile(
    r"(?:[,;:]| [-–—]|—| so) ?(?:(?:so|and|but) )?"
    r"(?=(?:(?:can|could|would|do|did|have) you|(?:what|how)(?:'s| \w+ (?:i|you|we))|(?:what|how) about"
    r"|what|which|any|should i|(?:is|are) there)\b.*\?)",
    re.IGNORECASE,
)
_REASON = re.compile(r"(?:^|,? )(?:since|because|given that|as) (?=(?:I|my|we|our)\b)", re.IGNORECASE)
_NO_STATEMENT = re.compile(
    r"(?:for|in|on|at|with|to|as|if|when|while|after|before|besides|apart|speaking|what|which|who|where|why|how"
    r"|is|are|do|does|did|have|can|could|would|should)\b",
    re.IGNORECASE,
)
_SUBJECT = r"(?:I|[Mm]y|[Ww]e)\b"
_NEXT_CLAUSE = re.compile(
    rf"(?:[,;]|,? and|,? but) (?={_SUBJECT})|,? and (?=(?:work|live|have|am|love|like|prefer|speak|drive) )"
)
# What follows these is someone else's text, or make-believe.
_NOT_OWN_WORDS = re.compile(
    r"^(?:please |(?:can|could) you (?:please )?)?(?:summari[sz]e|translate|proofread|rewrite|paraphrase)"
    r"(?: (?:this|these|the following)\b|.*:$)|^(?:let's )?(?:pretend|role-?play)\b",
    re.IGNORECASE,
)
_LEANS_BACK = re.compile(r"\b(?:too|there|as well)\b")
_REFERS_BACK = re.compile(r"(?:it|he|she|they|his|her|their)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Statement:
    sentence: int
    text: str
    topic: str


def lasting_statements(sentences: Sequence[Sentence], classifier: Classifier) -> list[Statement]:
    """The sentences are those of one message."""
    kept: list[Statement] = []
    for sentence in sentences:
        if _NOT_OWN_WORDS.match(sentence.quote):
            break
        for text, topic in _lasting_parts(sentence, classifier):
            # "She is seven" makes sense only under the line before it.
            follows = kept and kept[-1].sentence == sentence.number - 1 and _REFERS_BACK.match(text)
            kept.append(Statement(sentence.number, text, kept[-1].topic if follows else topic))
    return kept


def _lasting_parts(sentence: Sentence, classifier: Classifier) -> Iterator[tuple[str, str]]:
    """The model reads the quote, where "today" still marks a passing value; the fact takes the dated text."""
    quote, text = _without_question(sentence.quote), _without_question(sentence.text)
    if not quote or not text or quote.startswith(("```", "~~~")) or quote.endswith(":"):
        return
    [whole] = classifier.classify([quote])
    if not (topic := _topic(quote, whole)):
        return
    quotes, texts = _clauses(quote), _clauses(text)
    if len(quotes) == len(texts) > 1:
        topics = [_topic(*pair) for pair in zip(quotes, classifier.classify(quotes), strict=True)]
        if any(topics):
            yield from ((part, topic) for part, topic in zip(texts, topics, strict=True) if topic)
            return
    yield text, topic


def _topic(quote: str, verdict: Verdict) -> str | None:
    if verdict.kind == "foreign":
        return NOTES if states_something_lasting(quote) else None
    personal = _PERSONAL.search(quote) and verdict.kind not in _CLEARLY_PASSING
    return verdict.topic if verdict.lasting > (_KEEP_PERSONAL_ABOVE if personal else _KEEP_ABOVE) else None


def _without_question(text: str) -> str:
    """Of "I'm vegan, what can I cook?" or "What can I cook, since I'm vegan?", the statement."""
    if not _QUESTION.search(text) or _STANDING_REQUEST.match(text):
        return text
    if request := _REQUEST_AFTER.search(text):
        statement = text[: request.start()]
        if reason := _REASON.match(statement):
            return statement[reason.end() :]
        return "" if _NO_STATEMENT.match(statement) else statement
    reason = _REASON.search(text, 1)
    return text[reason.end() :].rstrip("?") if reason else ""


def _clauses(text: str) -> list[str]:
    """A home, job or name gets a line of its own, so that correcting it later loses nothing else."""
    clauses: list[str] = []
    for clause in _NEXT_CLAUSE.split(text):
        if clauses and not re.match(_SUBJECT, clause):
            if not re.match(r"(?:\w+, )?I\b", clauses[-1]):
                return [text]
            clause = f"I {clause}"
        clauses.append(clause)
    # "I live in Ghent and my wife does too" is no use in halves.
    separable = not any(_LEANS_BACK.search(clause) for clause in clauses[1:])
    return clauses if separable and any(read_claim(clause).attribute for clause in clauses) else [text]
