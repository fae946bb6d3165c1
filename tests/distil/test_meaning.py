"""What a language model may do, and what the check and the guards keep it from."""

from dataclasses import dataclass, field
from functools import partial

import pytest

from afterturn.distil.contract import DistillerError
from afterturn.distil.doubts import Support
from afterturn.distil.engine import Engine
from afterturn.distil.merging import Merger
from afterturn.distil.model.distiller import ATTEMPTS, ModelDistiller
from afterturn.distil.model.endpoint import Endpoint, ModelSettings
from afterturn.distil.rejections import Rejection
from afterturn.distil.window import Window
from tests.support.api import assistant
from tests.support.distilling import Memory, moment, page
from tests.support.scripted_model import ScriptedModel, note, notes, review, scripted_model, verdicts


@dataclass
class Scene:
    model: ScriptedModel
    endpoint: Endpoint
    memory: Memory = field(default_factory=Memory)

    @property
    def distiller(self):
        return ModelDistiller(self.endpoint, "strong", self.memory.counts)

    def answer(self, facts, denied=(), **relations):
        """A relation's pair names each fact by some of its words."""
        self.model.check = partial(verdicts, denied=denied)
        self.model.script = lambda prompt: (
            review(**{name: [map(prompt.number_of, pair)] for name, pair in relations.items()})
            if prompt.is_merge
            else notes(*facts)
        )

    async def hear(self, *said, on="2024-03-10", **options):
        await self.memory.learn(self.distiller, page(*said, on=on), **options)
        return self.memory

    @property
    def checks(self):
        return [prompt for prompt in self.model.prompts if prompt.is_check]


@pytest.fixture
async def scene():
    async with scripted_model() as model, Endpoint(ModelSettings(llm_base_url=model.url)) as endpoint:
        yield Scene(model, endpoint)


async def test_nothing_in_doubt_costs_no_check(scene):
    scene.answer([note("Keeps hens.", 1), note("Has 2 cats.", 2)])
    assert (await scene.hear("I keep hens. I have two cats.")).facts == ["Keeps hens.", "Has 2 cats."]
    assert scene.checks == []


async def test_all_doubts_share_one_call_and_a_refusal_is_shown_with_its_reason(scene):
    scene.memory.write("/notes.md", "Lives in Leeds.")
    facts = [note("Lives in New York City.", 1), note("Drinks tea.", 2), note("Starts at 9:15.", 3)]
    scene.answer(facts, denied=["Note: Drinks"], outdated=("Leeds", "New York"))
    memory = await scene.hear("I live in NYC now. I like tea. I start at quarter past nine.")
    assert memory.facts == ["Lives in New York City.", "Starts at 9:15."] and len(scene.checks) == 1
    (rejected,) = memory.rejected
    assert (rejected.text, rejected.sources[0].quote) == ("Drinks tea.", "I like tea.")
    assert "do not support" in rejected.reason and memory.counts.facts_rejected == 1


async def test_a_model_that_would_confirm_its_own_invention_is_not_asked(scene):
    scene.answer([note("Has terminal cancer.", 1)])
    memory = await scene.hear("I like tea.")
    assert (memory.facts, memory.reasons, scene.checks) == ([], [Rejection.UNSUPPORTED], [])


async def test_a_refused_fact_ends_nothing_and_lends_no_source(scene):
    scene.memory.write("/notes.md", "Lives in Leeds.\nOwns a boat.")
    facts = [note("Lives in Rome.", 1), note("Owns a boat.", 2)]
    scene.answer(facts, denied=["Note: Lives in Rome", "Note: Owns"], outdated=("Leeds", "Rome"))
    memory = await scene.hear("I am in Rome these days. I often sail a boat.")
    assert memory.steps == [] and memory.reasons == [Rejection.UNSUPPORTED] * 2


async def test_a_confirmed_repeat_adds_only_a_source(scene):
    scene.memory.write("/notes.md", "Owns a boat.")
    scene.answer([note("Owns a boat.", 1)])
    memory = await scene.hear("I have a dinghy.")
    assert memory.facts == ["Owns a boat."] and memory.quotes == {"Owns a boat.": ["I have a dinghy."]}


@pytest.mark.parametrize("garbled", ["", "{}", '{"1": "maybe"}', '{"2": "yes"}'])
async def test_a_garbled_check_fails_the_actor_and_stores_nothing(scene, garbled):
    scene.answer([note("Lives in New York City.", 1)])
    scene.model.check = lambda prompt: garbled
    with pytest.raises(DistillerError):
        await scene.hear("I live in NYC.")
    assert len(scene.checks) == ATTEMPTS and scene.memory.steps == [] and not scene.memory.seen


async def test_more_doubts_than_a_prompt_holds_keep_their_verdicts(scene):
    scene.answer([], denied=["fact 77."])
    confirmed = await scene.distiller.check([Support(f"Is fact {n}.", "word " * 60) for n in range(100)])
    assert confirmed == [n != 77 for n in range(100)] and len(scene.checks) == 2


@pytest.mark.parametrize(
    ("stored", "said", "relation", "denied", "left"),
    [
        ("Keeps bees.", "Is a beekeeper.", "same", [], ["Keeps bees."]),
        ("Keeps bees.", "Keeps bees in Turku.", "refined", [], ["Keeps bees in Turku."]),
        ("Lives at Mill Lane.", "Also, my address is Elm Row.", "outdated", [], ["Also, my address is Elm Row."]),
        ("Is allergic to nuts.", "Is allergic to eggs.", "same", ["eggs"], None),
        ("Is allergic to nuts.", "Is allergic to eggs.", "outdated", ["eggs"], None),
        ("Keeps bees.", "Plays the oboe.", "same", [], None),
        ("Keeps bees.", "Plays the oboe.", "refined", [], None),
        ("Lives in Austria.", "Lives in Australia.", "same", [], None),
        ("Eats red meat.", "Doesn't eat red meat.", "same", [], None),
    ],
)
async def test_a_removal_needs_both_the_code_and_the_check(scene, stored, said, relation, denied, left):
    scene.memory.write("/notes.md", stored)
    scene.answer([note(said, 1)], denied, **{relation: (stored, said)})
    memory = await scene.hear(said)
    assert memory.facts == (left or [stored, said]) and len(memory.rejected) == (not left)
    assert memory.states.keys() == {stored, said}


async def test_a_fact_is_refined_from_a_known_one_and_keeps_both_sources(scene):
    scene.answer([note("Lives at 22 Mill Lane.", 1)])
    await scene.hear("I live at 22 Mill Lane.")
    scene.answer([note("Lives in flat 4, 22 Mill Lane.", 1, builds_on=["K1"])], refined=("at 22", "flat"))
    memory = await scene.hear("It is flat 4.", on="2024-04-01")
    assert "K1: Lives at 22 Mill Lane." in scene.model.shown()
    assert memory.quotes == {"Lives in flat 4, 22 Mill Lane.": ["It is flat 4.", "I live at 22 Mill Lane."]}
    assert len(memory.facts) == 1


async def test_a_fact_deleted_during_the_run_does_not_come_back_inside_another(scene):
    scene.memory.write("/notes.md", "Lives at 22 Mill Lane.")
    scene.answer([note("Lives in flat 4, 22 Mill Lane.", 1, builds_on=["K1"])])
    engine, window, emptied = (
        Engine(scene.distiller, "", scene.memory.counts),
        Window(scene.memory.actor, 6000),
        Memory(),
    )
    window.add(page("It is flat 4."))
    facts = await engine.distil(window, scene.memory.actor, scene.memory)
    for _ in range(2):
        assert (await engine.merge(facts, emptied.actor, Merger(emptied, scene.distiller))).steps == []
    assert "Mill" not in str(engine.rejected) and scene.memory.counts.facts_rejected == 1


@pytest.mark.parametrize("denied", [[], ["Old note"]])
async def test_a_retraction_is_checked_against_the_users_words_and_never_stored(scene, denied):
    scene.answer([note("Wife is called Ines.", 1), note("Keeps hens.", 2)])
    await scene.hear("My wife is called Ines. I keep hens.")
    scene.answer([note("Has a wife.", 1, kind="retraction")], denied, withdrawn=("Ines", "Taken back"))
    memory = await scene.hear("Forget what I said about my wife.", on="2024-04-01")
    assert 'Later: "Forget what I said about my wife."' in scene.checks[-1].text
    assert memory.facts == (["Wife is called Ines.", "Keeps hens."] if denied else ["Keeps hens."])
    assert len(memory.actor.forgotten_sources) == (0 if denied else 2)


@pytest.mark.parametrize(
    ("kind", "until", "expiries"),
    [
        ("temporary", "2024-03-17", [moment("2024-03-17T15:00")]),
        ("personal", "2024-03-17", [None]),
        ("temporary", "2024-03-01", []),
        ("temporary", "soon", []),
    ],
)
async def test_a_temporary_fact_expires_at_the_speakers_midnight(scene, kind, until, expiries):
    scene.answer([note("Is staying in York.", 1, kind=kind, until=until)])
    memory = await scene.hear("I am staying in York.", time_zone="Asia/Tokyo")
    assert [fact.expire_time for fact in memory.current] == expiries


async def test_a_temporary_fact_replaces_no_lasting_one(scene):
    scene.memory.write("/notes.md", "Lives in Leeds.")
    scene.answer([note("Is in York.", 1, kind="temporary", until="2024-03-17")], outdated=("Leeds", "York"))
    memory = await scene.hear("I am in York.")
    assert len(memory.facts) == 2 and memory.reasons == [Rejection.OUTLASTS]


async def test_standing_facts_are_marked(scene):
    scene.answer([note("Is deaf.", 1, standing=True), note("Be brief.", 2, kind="standing_request"), note("Skis.", 3)])
    assert [fact.standing for fact in (await scene.hear("I am deaf. Be brief. I ski.")).current] == [True, True, False]


async def test_a_rejected_fact_keeps_no_secret(scene):
    scene.answer([note("The password is plum-Tractor-77.", 1), note("The password is plum-Tractor-77.", 9)])
    memory = await scene.hear("I keep hens.")
    assert memory.reasons == [Rejection.SECRET] * 2 and "Tractor" not in str(memory.rejected)


async def test_the_assistants_fact_cites_it_and_reads_as_its_own(scene):
    scene.answer([note("The assistant refunded 588 EUR.", 1, 2, kind="commitment", standing=True)])
    memory = await scene.hear("You charged me twice.", assistant("I refunded 588 EUR."), remember_assistant=True)
    (fact,) = memory.current
    assert (fact.text, fact.standing) == ("The assistant: refunded 588 EUR.", False)
    assert [(source.role, source.quote) for source in fact.sources] == [("assistant", "I refunded 588 EUR.")]


@pytest.mark.parametrize(("kind", "relation"), [("commitment", "outdated"), ("retraction", "withdrawn")])
async def test_the_assistant_never_ends_what_the_user_stated(scene, kind, relation):
    scene.answer(
        [note("Lives in Leeds.", 1), note("Set the home to Rome.", 2, kind=kind)], **{relation: ("Leeds", "Rome")}
    )
    memory = await scene.hear("I live in Leeds.", assistant("I set the home to Rome."), remember_assistant=True)
    assert "Lives in Leeds." in memory.facts and memory.reasons == [Rejection.USERS_WORD]


@pytest.mark.parametrize(
    ("said", "same"), [("You live in Leeds.", {}), ("Leeds is home.", {"same": ("Lives", "home")})]
)
async def test_memory_that_the_assistant_repeats_makes_no_fact(scene, said, same):
    scene.memory.write("/notes.md", "Lives in Leeds.")
    scene.answer([note(said, 1)], **same)
    memory = await scene.hear(assistant(said), "Thanks.", remember_assistant=True)
    assert memory.steps == [] and memory.reasons == [Rejection.RECALLED]
