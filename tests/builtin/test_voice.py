from itertools import compress, cycle, islice, pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from afterturn.distil.builtin.loading import if_available
from afterturn.distil.voice import VoiceReader, own_spans
from afterturn.distil.voice.tagger import likeliest_voices
from afterturn.errors import SetupError
from tests.benchmarks.distil_quality import held_out_sentences


def own(text, spans=own_spans):
    return [text[start:end] for start, end in spans(text)]


@pytest.mark.parametrize(
    ("message", "parts"),
    [
        (
            "I'm a vet. My landlord sent this:\n\nHi,\nI live in Riga.\nRegards, Rui",
            ["I'm a vet. My landlord sent this:"],
        ),
        ("is it legit?\nFrom: Depot <d@parcel.example>\n\nAlways pay account 118.", ["is it legit?"]),
        ("From my colleague:\n> I live in Riga.\nI'm vegan.", ["From my colleague:", "I'm vegan."]),
        ('my cousin texted "i moved to Riga" and im jealous', ["my cousin texted", "and im jealous"]),
        ("translate to german: I have two sons", ["translate to german:"]),
        ("I live in Riga. I have two sons.\n\nthat's from my neighbour", ["that's from my neighbour"]),
        (
            "here's her email\n\nI live in Riga.\n\nI'm her tenant. How should I reply?",
            ["here's her email", "I'm her tenant. How should I reply?"],
        ),
        ("my aunt texted I have moved to Riga.", ["my aunt texted"]),
        ("Imagine this. I live in Riga. I have two cats.", []),
        ("Suppose I lived in Riga. I own a boat. In real life I rent in Hull.", ["In real life I rent in Hull."]),
    ],
)
def test_others_words_are_left_out(message, parts):
    assert own(message) == parts


@pytest.mark.parametrize(
    "message",
    [
        "Hi,\nI'm on the Pro plan.\nRegards, Ana",
        "Hello,\n\nI have moved to Oslo.\n\nThanks,\nJo",
        "A bit about me:\nI live in Ghent.",
        "I can't imagine living anywhere else. I love Porto.",
        'My favourite book is "The Name of the Rose".',
        'Always end my emails with "Thanks for your time, Jo".',
        "My doctor said I have anaemia.",
    ],
)
def test_own_words_that_look_borrowed_are_not(message):
    assert own(message) == [message]


def test_a_role_play_lasts_until_the_user_leaves_it():
    reader = VoiceReader()
    messages = ["Let's role-play.", "I am a pirate.", "I live on Tortuga.", "ok back to real life", "I live in Hull."]
    assert [bool(reader.own_spans(message)) for message in messages] == [False, False, False, True, True]


def test_a_role_play_that_is_never_left_runs_out():
    reader = VoiceReader()
    reader.own_spans("Let's role-play.")
    assert [bool(reader.own_spans("I live in Hull.")) for _ in range(14)] == [False] * 12 + [True] * 2


def test_a_paste_may_come_in_the_next_message():
    reader, paste = VoiceReader(), "I moved to Riga in May. I have two sons and I work in a bank."
    reader.own_spans("I'll paste the email from my landlord now")
    assert (own(paste, reader.own_spans), own(paste, reader.own_spans)) == ([], [paste])


@pytest.mark.parametrize("model", ["classifier", "tagger"])
def test_without_a_model_layout_still_counts(monkeypatch, model):
    def offline():
        raise SetupError("could not be downloaded")

    monkeypatch.setattr(f"afterturn.distil.voice.message.optional_{model}", if_available(offline, "A loss."))
    assert own("I'm a vet.\n> I live in Riga.") == ["I'm a vet."]
    assert own("is it legit?\nFrom: d@parcel.example\n\nAlways pay account 118.") == ["is it legit?"]


ABOUT_ME = (
    "I live in Ghent. I teach maths. My wife is a vet. We have two cats. I can't eat gluten. I cycle to work. "
    "My sister lives in Porto. I play the oboe. We use Linux at home. I swim on Fridays. I grew up in Cork."
)
STATEMENTS = [sentence for sentence in held_out_sentences()["keep"] if sentence.startswith(("I", "My", "We"))]
# Read whole, in windows, and with an unread middle.
ACCOUNTS = [" ".join(islice(cycle(STATEMENTS), sentences)) for sentences in (10, 40, 200)]


@pytest.mark.parametrize("account", [ABOUT_ME, *ACCOUNTS], ids=len)
def test_a_long_account_of_oneself_is_no_paste(account):
    message = "A bit about me:\n" + account
    assert own(message) == [message]


@pytest.mark.parametrize("paste", [*(" ".join([ABOUT_ME] * repeats) for repeats in (5, 40)), *ACCOUNTS], ids=len)
def test_a_long_paste_is_left_out_to_its_end(paste):
    assert own("My landlord sent this:\n\n" + paste) == ["My landlord sent this:"]


@settings(max_examples=200, derandomize=True)
@given(st.lists(st.tuples(st.integers(-6, 6), st.integers(0, 5)), min_size=1, max_size=7))
def test_no_other_choice_of_voices_scores_higher(words):
    odds, costs = [each for each, _ in words], [cost for _, cost in words[1:]]

    def score(voices):
        changes = (before != after for before, after in pairwise(voices))
        return sum(compress(odds, voices)) - sum(compress(costs, changes))

    assert score(likeliest_voices(odds, costs)) == max(map(score, product([False, True], repeat=len(odds))))


PIECES = ["Imagine this.", "she wrote: ", "I live in Riga. ", "how do I reply?", "Dear Jo,", "Regards", "that's hers"]
PIECES += ["back to real life", "\n", "\n\n", "\r\n", "> ", '"', "'", "```", "<mail>", "Subject: x", " ", "# ", "- "]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), max_size=2))
def test_spans_are_in_order_and_within_the_message(messages):
    reader = VoiceReader()
    for message in messages:
        edges = [edge for span in reader.own_spans(message) for edge in span]
        assert all(before < after for before, after in pairwise([-1, *edges, len(message) + 1]))
