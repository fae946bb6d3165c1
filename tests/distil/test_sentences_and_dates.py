from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from afterturn.transcripts.dates import resolve_dates
from afterturn.transcripts.sentences import SENTENCE_CHARS, split_sentences

SUNDAY = date(2024, 3, 10)


@pytest.mark.parametrize(
    "sentences",
    [
        ["Hi!", "I see Dr. Novak at 9 a.m. on Mondays.", "Is that OK?"],
        ["Use finance.ledger, e.g. for v1.2.", "It costs 3.50."],
        ["i am vegan.", "what can i eat"],
        ['She said "stop."', "I did."],
        ["Narodil jsem se 5. května.", "Mám psa."],
        ["我住在北京。", "我不吃肉！"],
    ],
)
def test_sentences(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_lists_headings_and_code():
    text = "# About me\n- vegan\n- tall\n```\na = 1. b\nc\n```"
    assert split_sentences(text) == ["About me", "vegan", "tall", "```\na = 1. b\nc\n```"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["word", " ", ". ", "\n", "。", "?", "- ", "# ", "```", "x" * 700])).map("".join))
def test_sentences_are_short_pieces_that_miss_no_letter(text):
    sentences = split_sentences(text)
    assert all(sentence in text and 0 < len(sentence) <= SENTENCE_CHARS for sentence in sentences)
    assert list(filter(str.isalpha, "".join(sentences))) == list(filter(str.isalpha, text))


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("I moved house yesterday.", "I moved house on 2024-03-09."),
        ("Yesterday evening I quit.", "On 2024-03-09 I quit."),
        ("Vegan since last month.", "Vegan since February 2024."),
        ("We met two years ago.", "We met in 2022."),
        ("I began 3 weeks ago", "I began in the week of 2024-02-12"),
        ("I ran last Friday and fly next Monday.", "I ran on 2024-03-08 and fly on 2024-03-11."),
        ("I ran last Sunday.", "I ran on 2024-03-03."),
        ("We camped last weekend.", "We camped on the weekend of 2024-03-02."),
        ("I always wanted a dog and got one today.", "I always wanted a dog and got one on 2024-03-10."),
        ("Včera jsem se přestěhoval.", "2024-03-09 jsem se přestěhoval."),
        ("我昨天搬家了。", "我2024-03-09搬家了。"),
    ],
)
def test_relative_dates_become_real(said, meant):
    assert resolve_dates(said, SUNDAY) == meant
    assert resolve_dates(meant, SUNDAY) == meant


@pytest.mark.parametrize(
    "said",
    [
        "Always compare with last month.",
        "When I say recent, use last week.",
        "Payroll runs in the last week of the month.",
        "Put today's date on top.",
        "It is my last year at school.",
        'My favourite song is "Yesterday".',
        "I read USA Today.",
        "Call today() for it.",
        "It was twenty five years ago.",
    ],
)
def test_rules_and_names_keep_their_words(said):
    assert resolve_dates(said, SUNDAY) == said


def test_a_date_beyond_the_calendar_is_left_alone():
    assert resolve_dates("I left yesterday.", date.min) == "I left yesterday."
