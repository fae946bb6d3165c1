import asyncio
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from afterturn.distil.builtin import distiller
from afterturn.distil.builtin.distiller import BuiltinDistiller
from afterturn.distil.contract import DistillerUnusableError
from afterturn.errors import SetupError
from tests.benchmarks.distil_quality import held_out_sentences
from tests.support.api import assistant
from tests.support.distilling import Memory, page


async def learnt(*pages, memory=None):
    memory = memory or Memory()
    for each in pages:
        await memory.learn(BuiltinDistiller(), each)
    return memory


@pytest.mark.parametrize("side", ["keep", "skip"])
async def test_sentences_it_was_not_trained_on(side):
    sentences = held_out_sentences()[side]
    right = [bool((await learnt(page(sentence))).facts) == (side == "keep") for sentence in sentences]
    assert len(right) > 100 and sum(right) / len(right) >= 0.85


def test_held_out_sentences_are_not_training_examples():
    folder = Path(__file__).parents[2] / "services/training"
    trained = {line for file in folder.glob("sentences/*.txt") for line in file.read_text("utf-8").splitlines()}
    assert not [sentence for side in held_out_sentences().values() for sentence in side if sentence in trained]


async def test_facts_are_filed_by_topic_and_the_rest_is_dropped():
    memory = await learnt(
        page(
            "Hello! I'm allergic to walnuts. What's the weather like?",
            assistant("Sunny. I live in a data centre."),
            "I have a spaniel called Juno. She is terrified of thunder. Always give distances in kilometres.",
        )
    )
    assert {path: content.splitlines() for path, content in memory.contents.items()} == {
        "/health.md": ["I'm allergic to walnuts."],
        "/people.md": ["I have a spaniel called Juno. She is terrified of thunder."],
        "/instructions.md": ["Always give distances in kilometres."],
    }


@pytest.mark.parametrize(
    ("said", "facts"),
    [
        ("I'm vegan, can you suggest a restaurant?", ["I'm vegan"]),
        ("Since I use a wheelchair, which entrance is best?", ["I use a wheelchair"]),
        ("What should I cook, given that I'm lactose intolerant?", ["I'm lactose intolerant"]),
        ("Could you always reply in plain text?", ["Could you always reply in plain text?"]),
        ("Thanks, what about Tuesday?", []),
        ("ugh this is so slow, im allergic to sesame btw can you hurry", ["im allergic to sesame"]),
        ("That made me so happy", []),
        ("I've been reading her stuff", []),
        ("sorry i meant 17", []),
        ("Our conventions:\n- Branch names are lower case.", ["Branch names are lower case."]),
        ("For a family with two dogs, which car is best?", []),
        ('"I have a fear of heights."', ['"I have a fear of heights."']),
        ("Translate this into Dutch:\nI live in Paris. My wife is a baker.", []),
        ("Pretend you are my tutor. I am nine years old.", []),
        ("```\n# We release on Mondays\n```", []),
    ],
)
async def test_only_the_users_own_statement_is_kept(said, facts):
    assert (await learnt(page(said))).facts == facts


@pytest.mark.parametrize("imported_late", [False, True])
async def test_a_move_replaces_the_home_and_nothing_else(imported_late):
    pages = [
        page("I live in Tartu and work as a vet.", "My sister lives in Tartu.", on="2024-01-05"),
        page("I moved to Ghent yesterday.", on="2024-06-10"),
    ]
    memory = await learnt(*(pages[::-1] if imported_late else pages))
    assert sorted(memory.facts) == ["I moved to Ghent on 2024-06-09.", "I work as a vet.", "My sister lives in Tartu."]
    assert memory.quotes["I work as a vet."] == ["I live in Tartu and work as a vet."]


@pytest.mark.parametrize(
    ("paths", "line", "copies"),
    [
        (("/contact.md", "/misc.md"), "Prefers email over phone calls", 1),
        (("/people/anna.md", "/people/ben.md"), "I met them at university.", 2),
        (("/user/music.md", "/user/misc.md"), "The user plays the cello.", 1),
        (("/people/anna.md", "/people/ben.md"), "Likes green tea", 2),
        (("/heron.md", "/ibis.md"), "Status: on hold", 2),
    ],
)
async def test_a_line_in_two_entries_is_merged_only_if_it_is_about_the_user(paths, line, copies):
    memory = Memory()
    for path in paths:
        memory.write(path, line)
    await learnt(page("Thanks!"), memory=memory)
    assert memory.facts == [line] * copies


async def test_a_repeat_adds_only_a_source():
    memory = await learnt(page("I'm allergic to walnuts."), page("I am allergic to walnuts!", on="2024-04-01"))
    assert memory.quotes == {"I'm allergic to walnuts.": ["I'm allergic to walnuts.", "I am allergic to walnuts!"]}


@pytest.mark.parametrize(
    ("paths", "said", "path"),
    [
        (["/memories/user_preferences.md"], "I prefer texts to calls.", "/memories/user_preferences.md"),
        (["/memories/user_preferences.md"], "I can't stand celery.", "/memories/user_preferences.md"),
        (["/memories/diet.md", "/memories/prefs.md"], "I can't stand celery.", "/memories/diet.md"),
        (["/memories/diet.md"], "I work as a welder.", "/memories/work.md"),
        (["/projects/heron.md", "/projects/ibis.md"], "Project Ibis launches in May.", "/projects/ibis.md"),
        (["/people/anna.md"], "My brother Olaf is a pilot.", "/people/general.md"),
        (["/people/anna.md"], "I work as a welder.", "/work.md"),
        (["/profile.md"], "I work as a welder.", "/work.md"),
        (["/profile.md", "/events-part-2.md"], "I work as a welder.", "/work.md"),
    ],
)
async def test_the_existing_layout_is_followed(paths, said, path):
    memory = Memory()
    memory.actor.shared_paths.extend(paths)
    assert list((await learnt(page(said), memory=memory)).contents) == [path]


@pytest.mark.parametrize(
    ("lasting", "passing"),
    [
        ("Bydlím v Plzni a mám alergii na ořechy.", "Ahoj! Mám se dobře, díky. Kolik je hodin?"),
        ("Ich arbeite als Tischlerin in Graz.", "Hallo! Ich bin gerade im Zug. Wo ist mein Paket?"),
        ("Soy alérgica al marisco.", "¡Hola! Tengo una pregunta. ¿Qué hora es?"),
        ("Je préfère le thé au café.", "Salut ! Merci, j'ai compris. Quelle heure est-il ?"),
        ("Minha filha estuda em Braga.", "Bom dia! Obrigada. Onde fica a estação?"),
        ("Я работаю врачом в Риге.", "Привет! Спасибо. Который час?"),
        ("我住在杭州，养了一只猫。", "你好！谢谢。今天天气怎么样？"),
        ("私は京都に住んでいます。", "こんにちは。ありがとう。何時ですか。"),
    ],
)
async def test_a_plain_statement_in_another_language_is_kept_as_said(lasting, passing):
    memory = await learnt(page(passing, lasting))
    assert list(memory.quotes.items()) == [(lasting, [lasting])]


async def test_a_model_that_cannot_be_loaded_ends_the_run(monkeypatch):
    def offline():
        raise SetupError("could not be downloaded")

    monkeypatch.setattr(distiller, "shared_classifier", offline)
    with pytest.raises(DistillerUnusableError, match="could not be downloaded"):
        await learnt(page("I work as a welder."))


WORDS = "I we my live in moved to not no longer prefer over is now Ghent Tartu 3 Monday and , ? {x} what since a name"
texts = st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=9).map(" ".join)


@settings(max_examples=60)
@given(texts)
def test_every_word_of_a_fact_was_said(text):
    for fact in asyncio.run(learnt(page(text))).facts:
        assert set(re.findall(r"\w+", fact)) <= set(re.findall(r"\w+", text))
