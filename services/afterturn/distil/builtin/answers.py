"""Joins a short answer to the assistant's question."""

import re
from collections.abc import Sequence

from afterturn.distil.builtin.classifier import Classifier, Verdict
from afterturn.distil.contract import Sentence
from afterturn.transcripts.sentences import split_sentences

_ANSWER_WORDS, _UNASKED_ANSWER_WORDS = 12, 5
_QUESTION_CHARS = 240
_POINTS_BACK = re.compile(r"\b(?:that|it|there|them|those|him|her|right|correct)\b", re.IGNORECASE)
_SPEAKS_OF_SELF = re.compile(r"\b(?:i|im|ive|my|we|our)\b", re.IGNORECASE)
_LONG_WORD = re.compile(r"\w{4,}")


def answer_in(sentences: Sequence[Sentence], classifier: Classifier) -> Sequence[Sentence]:
    """The opening sentences of a message, if they are short enough to need their question."""
    count = words = 0
    for sentence in sentences:
        words += len(sentence.quote.split())
        goes_on = count and (sentence.quote.endswith("?") or classifier.sentence(sentence.quote).lasting > 0.5)
        if words > _ANSWER_WORDS or goes_on:
            break
        count += 1
    return sentences[:count]


def question_in(reply: str, answer: str) -> str:
    """What the assistant's reply ends by asking, with the sentence before it if it points back to that."""
    sentences = split_sentences(reply.replace("**", ""))[-4:]
    asking = [at for at, sentence in enumerate(sentences) if sentence.endswith("?")]
    if not asking:
        short = len(answer.split()) <= _UNASKED_ANSWER_WORDS
        return sentences[-1] if sentences and short and len(sentences[-1]) <= _QUESTION_CHARS else ""
    question, before = sentences[asking[-1]], sentences[asking[-1] - 1] if asking[-1] else ""
    needs_more = before.endswith("?") or (_POINTS_BACK.search(question) and len(before.split()) > 3)
    if needs_more and len(before + question) < _QUESTION_CHARS:
        question = f"{before} {question}"
    return question if len(question) <= _QUESTION_CHARS else ""


def stands_alone(answer: str, verdict: Verdict, question: str) -> bool:
    """As "I live in Tartu" does after "Where do you live?", so that the question would add nothing."""
    asked, said = ({word[:4] for word in _LONG_WORD.findall(text.casefold())} for text in (question, answer))
    complete = asked & said or len(answer.split()) > 6 or verdict.cuts
    return verdict.lasting > 0.5 and bool(_SPEAKS_OF_SELF.search(answer) and complete)
