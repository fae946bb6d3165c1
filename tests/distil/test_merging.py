from dataclasses import dataclass, field

import pytest

from afterturn.distil.contract import ENTRY_CHARS, Candidate, Duplicate, Move, Supersede
from afterturn.distil.engine import Engine
from afterturn.distil.merging import Merger
from afterturn.distil.rejections import Rejection
from afterturn.distil.window import Window
from afterturn.distil.wording import estimate_tokens
from tests.support.api import assistant
from tests.support.distilling import Memory, page


@dataclass
class Scribe:
    """Keeps every sentence. Its operations name facts by a word in them, or by any other number."""

    operations: list = field(default_factory=list)
    path: str = "/notes.md"
    token_budget: int = 6000
    boards: list = field(default_factory=list)

    async def distil(self, turns, guidance):
        return [Candidate(each.text, (each.number,), self.path) for turn in turns for each in turn.sentences]

    async def merge(self, shortlist, guidance):
        self.boards.append(shortlist)

        def number(word):
            return next(fact.number for fact in shortlist.facts if word in fact.text) if isinstance(word, str) else word

        return [kind(number(a), b if kind is Move else number(b)) for kind, a, b in self.operations]


@pytest.fixture
def actor():
    return Memory()


async def test_a_repeat_adds_a_source_and_no_line(actor):
    await actor.learn(Scribe(), page("I keep bees."))
    await actor.learn(Scribe(path="/other.md"), page("i keep bees"))
    assert actor.contents == {"/notes.md": "I keep bees."}
    assert actor.quotes == {"I keep bees.": ["I keep bees.", "i keep bees"]}


async def test_reading_the_same_again_writes_nothing(actor):
    for _ in range(2):
        actor.seen.clear()
        await actor.learn(Scribe(), page("I keep bees.", session_uid=1))
    assert len(actor.steps) == 1


async def test_of_two_duplicates_the_stored_one_stays_and_gains_the_source(actor):
    actor.write("/travel.md", "Prefers window seats.")
    await actor.learn(Scribe([(Duplicate, "Prefers", "I prefer")]), page("I prefer seats by the window."))
    assert actor.quotes == {"Prefers window seats.": ["I prefer seats by the window."]} and len(actor.facts) == 1


@pytest.mark.parametrize("operation", [(Supersede, "Utrecht", "Lisbon"), (Supersede, "Lisbon", "Utrecht")])
@pytest.mark.parametrize("imported_late", [False, True])
async def test_the_later_statement_wins_and_the_earlier_was_stored(actor, operation, imported_late):
    pages = [page("I live in Lisbon.", on="2024-01-01"), page("I moved to Utrecht.", on="2024-06-01")]
    first, second = reversed(pages) if imported_late else pages
    await actor.learn(Scribe(), page("I keep bees."), first)
    await actor.learn(Scribe([operation]), second)
    assert actor.facts == ["I keep bees.", "I moved to Utrecht."]
    assert "Lisbon" in actor.steps[-2].writes[0].entry.content


async def test_order_of_speech_decides_between_equal_times(actor):
    await actor.learn(Scribe([(Supersede, "Lisbon", "Utrecht")]), page("I live in Lisbon.", "No, I live in Utrecht."))
    assert actor.facts == ["No, I live in Utrecht."]


async def test_saying_it_again_makes_a_fact_the_later_one(actor):
    await actor.learn(Scribe(), page("I live in Lisbon.", on="2024-01-01"), page("I live in Utrecht.", on="2024-02-01"))
    await actor.learn(Scribe([(Supersede, "Utrecht", "Lisbon")]), page("I live in Lisbon.", on="2024-03-01"))
    assert actor.facts == ["I live in Lisbon."]


async def test_a_fact_written_since_the_user_spoke_is_not_overruled(actor):
    actor.write("/home.md", "Lives in Berlin.", on="2025-01-01")
    await actor.learn(Scribe([(Supersede, "Utrecht", "Berlin")]), page("I moved to Utrecht."))
    assert actor.states == {"Lives in Berlin.": "CURRENT", "I moved to Utrecht.": "SUPERSEDED"}


@pytest.mark.parametrize(("text", "other"), [("Has two cats", "Has 3 cats"), ("Reads a.ledger_v2", "Reads a.ledger")])
async def test_a_duplicate_loses_no_number_or_identifier(actor, text, other):
    actor.write("/a.md", f"{other}!")
    await actor.learn(Scribe([(Duplicate, f"{text}.", f"{other}!")]), page(f"{text}."))
    assert f"{text}." in actor.facts


async def test_with_nobody_to_check_it_a_fact_must_be_in_the_words_of_its_exchange(actor):
    class Joiner(Scribe):
        async def distil(self, turns, guidance):
            return [Candidate(text, (1,), "/a.md") for text in ("How many seats do you have? 12", "Has 12 chairs.")]

    await actor.learn(Joiner(), page(assistant("Welcome. How many seats do you have?"), "12"))
    assert actor.facts == ["How many seats do you have? 12"] and actor.reasons == [Rejection.UNSUPPORTED]


async def test_one_fact_supersedes_three_at_most(actor):
    actor.write("/a.md", "ant\nbat\ncat\ndog\neel")
    await actor.learn(Scribe([(Supersede, "zebra", old) for old in actor.facts]), page("I own only a zebra."))
    assert actor.contents["/a.md"] == "dog\neel" and actor.counts.facts_rejected == 2


async def test_unfounded_operations_are_counted_and_change_nothing(actor):
    actor.write("/a.md", "Keeps bees.\nPlays the oboe.")
    actor.write("/pinned.md", "Lives in Lisbon.", pinned=True)
    before = actor.contents
    operations = [
        (Duplicate, "Lisbon", "bees"),
        (Duplicate, "bees", 99),
        (Supersede, "bees", "bees"),
        (Supersede, "bees", "oboe"),
        (Supersede, "Utrecht", "Lisbon"),
        (Move, "bees", "/renamed.md"),
        (Move, "bees", "/pinned.md"),
        (Move, "Lisbon", "/a.md"),
        (Move, "Utrecht", "/../x"),
    ]
    await actor.learn(Scribe(operations, path="/pinned.md"), page("I moved to Utrecht."))
    assert actor.contents == {**before, "/pinned-part-2.md": "I moved to Utrecht."}
    assert actor.counts.facts_rejected == len(actor.rejected) == len(operations)


async def test_overlapping_entries_are_merged_with_sources_and_descriptions(actor):
    actor.write("/diet.md", "- Likes green tea")
    await actor.learn(Scribe(path="/food.md"), page("I really like green tea.", "I am vegan."))
    actor.revision.put(actor.entries[1].revised(actor.revision.now, description="Cooks at home"))
    actor.revision.take()
    await actor.learn(Scribe([(Duplicate, "really", "Likes"), (Move, "vegan", "/diet.md")]), page("I ski."))
    assert actor.contents == {"/diet.md": "- Likes green tea\n- I am vegan.", "/notes.md": "I ski."}
    assert actor.quotes["Likes green tea"] == ["I really like green tea."] and actor.quotes["I am vegan."]
    assert actor.entries[0].description == "Cooks at home"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Notes\n\n* Tall\r\n\n", "# Notes\n\n* Tall\r\n* I ski.\n\n"),
        ("## Ana\nLikes tea\n## Bo\nLikes tea", "I ski.\n## Ana\nLikes tea\n## Bo\nLikes tea"),
        ("Steps:\n1. Stir\n2. Stir", "Steps:\n1. Stir\n2. Stir\nI ski."),
        ("Tall\n```\nunclosed", "Tall\nI ski.\n```\nunclosed"),
        ("Tall\nTall", "Tall\nI ski."),
    ],
)
async def test_an_agents_text_keeps_its_shape(actor, before, after):
    actor.write("/notes.md", before)
    await actor.learn(Scribe(), page("I ski."))
    assert actor.contents == {"/notes.md": after}


async def test_a_sessions_entry_is_not_mixed_with_the_others(actor):
    actor.write("/notes.md", "Keeps bees.", session_id="s")
    actor.write("/hobbies.md", "Plays the oboe.")
    await actor.learn(Scribe([(Move, "bees", "/hobbies.md")]), page("I ski."))
    stored = [(each.session_id, each.content) for each in actor.entries]
    assert stored == [("s", "Keeps bees."), ("", "Plays the oboe."), ("", "I ski.")]


async def test_an_oversized_entry_is_split_by_topic_and_then_into_parts(actor):
    sections = "".join(f"## Topic {n}\n" + f"- Point {n}\n  - {'detail ' * 20}\n" * 15 for n in range(4))
    actor.write("/big.md", f"Plays the oboe.\n{sections}")
    before = actor.facts
    await actor.learn(Scribe([(Move, "oboe", "/music.md")]), page("I ski."))
    parts = [content for path, content in actor.contents.items() if path.startswith("/big")]
    assert actor.contents["/music.md"] == "Plays the oboe." and sorted(actor.facts) == sorted([*before, "I ski."])
    assert len(parts) == 3 and all(len(part) <= ENTRY_CHARS and part.startswith("## Topic") for part in parts)
    assert all(part.splitlines()[1].startswith("- Point") for part in parts)


async def test_an_entry_with_more_lines_than_become_facts_is_left_whole(actor, monkeypatch):
    monkeypatch.setattr("afterturn.distil.drafts.FACT_LINES", 100)
    document = "".join(f"Line {n} of {'a long ' * 5}document.\n" for n in range(101))
    actor.write("/notes.md", document)
    await actor.learn(Scribe(), page("I ski."))
    assert actor.contents == {"/notes.md": document, "/notes-part-2.md": "I ski."}


async def test_a_full_entry_overflows_into_its_parts_with_sources(actor):
    said = [f"Fact {n} is about {'bees and ' * 10}hens." for n in range(100)]
    for start in range(0, 100, 10):
        await actor.learn(Scribe(), page(*said[start : start + 10]))
    assert list(actor.contents) == ["/notes.md", "/notes-part-2.md", "/notes-part-3.md"]
    assert actor.quotes == {text: [text] for text in said}


async def test_only_facts_that_bear_on_the_new_ones_are_shown(actor):
    for n in range(2000):
        actor.write(f"/{n}.md", f"Owns stamp{n} from {n}." if n != 1500 else "Lives in Lisbon.")
    scribe = Scribe([(Supersede, "Utrecht", "Lisbon")], token_budget=1500)
    await actor.learn(scribe, page("I live in Utrecht."))
    assert sum(estimate_tokens(fact.text) for fact in scribe.boards[0].facts) < 500
    assert "Lives in Lisbon." not in actor.facts and len(actor.steps[0].writes) == 1


async def test_a_fact_forgotten_during_the_run_is_not_merged_again(actor):
    engine, window = Engine(Scribe(), "", actor.counts), Window(actor.actor, 6000)
    window.add(page("I keep bees."))
    facts = await engine.distil(window, actor.actor, actor)
    actor.spent.add(facts[0].sources[0].fingerprint)
    assert (await engine.merge(facts, actor.actor, Merger(actor, Scribe()))).steps == []


@pytest.mark.parametrize(
    ("proposed", "path"), [("food//tea.md ", "/food/tea.md"), ("/a/../b", "/notes.md"), ("", "/notes.md")]
)
async def test_a_proposed_path_is_made_valid(actor, proposed, path):
    await actor.learn(Scribe(path=proposed), page("I like tea."))
    assert list(actor.contents) == [path]
