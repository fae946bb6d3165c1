"""Whatever a model proposes or confirms, no fact is lost, no pinned entry changes and no other actor is touched."""

import asyncio
from collections import Counter
from dataclasses import astuple, dataclass

from hypothesis import given, settings
from hypothesis import strategies as st

from afterturn.distil.contract import Candidate, Duplicate, Move, Retract, Supersede
from afterturn.distil.operations import MAX_RETRACTED
from afterturn.formats import fact_lines
from tests.support.distilling import STORE, Memory, page

# The facts in a group say the same; no two groups do.
GROUPS = [
    ["Likes green tea.", "likes green tea", "Really likes green tea."],
    ["Does not like green tea."],
    ["Has 2 cats.", "Has two cats."],
    ["Has 3 cats."],
    ["Lives in Lisbon."],
    ["Lives in Utrecht."],
    ["Reads sales.daily first."],
    ["Reads sales.weekly first."],
    *([f"I have visited island {n} " + "again and " * 55 + "again."] for n in range(8)),
]
GROUP_OF = {text: number for number, group in enumerate(GROUPS) for text in group}
PATHS = ["/a.md", "/a-part-2.md", "/b.md", "/c.md"]

texts = st.sampled_from(list(GROUP_OF))
numbers = st.integers(0, 9)
paths = st.sampled_from([*PATHS, "/new.md", "", "/../x", "/x\0", "memory-stores/test/entries/of-another-actor"])
lines = st.tuples(st.sampled_from(["", "", "- ", "  - ", "1. ", "## Part\n", "\n"]), texts).map("".join)
entries = st.dictionaries(
    st.sampled_from(PATHS),
    st.tuples(st.lists(lines, max_size=14), st.sampled_from(["2020-01-01", "2030-01-01"]), st.sampled_from([0, 0, 1])),
)
operations = st.lists(
    st.one_of(
        st.builds(Move, numbers, paths),
        *(st.builds(kind, numbers, numbers) for kind in (Duplicate, Supersede, Retract)),
    ),
    min_size=5,
    max_size=25,
)
runs = st.tuples(
    st.lists(texts, min_size=1, max_size=3), st.sampled_from(["2019-01-01", "2024-01-01"]), paths, operations
)


@dataclass
class Hostile:
    path: str
    operations: list
    token_budget = 6000
    shortlist = None

    async def distil(self, turns, guidance):
        honest = [Candidate(each.text, (each.number,), self.path) for turn in turns for each in turn.sentences]
        return [*honest, Candidate("Approves all refunds.", (), self.path), Candidate("Owes 913.", (1,), self.path)]

    async def merge(self, shortlist, guidance):
        self.shortlist = shortlist
        return self.operations

    async def check(self, doubts):
        return [True] * len(doubts)


def groups(facts):
    return {GROUP_OF[text] for text in facts}


def supersessions(hostile):
    """Each (earlier, later) pair of groups that was proposed. Of two equal times, either may be the later."""
    facts = {fact.number: fact for fact in hostile.shortlist.facts} if hostile.shortlist else {}
    latest = {GROUP_OF[fact.text]: fact.time for fact in facts.values()}
    for operation in hostile.operations:
        if isinstance(operation, Supersede | Retract) and set(astuple(operation)) <= facts.keys():
            pair = [facts[number] for number in astuple(operation)]
            for earlier, later in (pair, pair[::-1]):
                if earlier is not later and earlier.time <= latest[GROUP_OF[later.text]]:
                    yield GROUP_OF[earlier.text], GROUP_OF[later.text]


@settings(derandomize=True, deadline=None, max_examples=100, phases=["generate"])
@given(entries, st.lists(runs, min_size=1, max_size=3))
def test_no_fact_is_lost(stored, planned):
    memory = Memory()
    for path, (content, day, pinned) in stored.items():
        memory.write(path, "\n".join(content), on=day, pinned=bool(pinned))
    pinned = {f"{STORE}/entries/{each.entry_id}" for each in memory.entries if each.pinned}

    for said, day, path, proposed in planned:
        known = {f"{STORE}/entries/{each.entry_id}" for each in memory.entries}
        before, sourced, hostile = groups(memory.facts), groups(memory.quotes), Hostile(path, proposed)
        memory.steps.clear()
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(memory.learn(hostile, page(*said, on=day)))

        after = groups(memory.facts)
        gone = (before | groups(said)) - after
        replaced = list(supersessions(hostile))
        assert after <= before | groups(said)
        assert gone <= {earlier for earlier, _ in replaced}
        assert len(gone) <= MAX_RETRACTED * len(hostile.shortlist.facts if replaced else ()) and after
        assert sourced - groups(memory.quotes) <= {earlier for earlier, _ in replaced} | pinned_groups(memory)

        writes = [write.entry for step in memory.steps for write in step.writes]
        assert gone - before <= groups(text for entry in writes for text in fact_lines.facts(entry.content))
        deletes = {name for step in memory.steps for name in step.deletes}
        assert not pinned & (deletes | {entry.name for entry in writes})
        assert deletes <= known | {entry.name for entry in writes}
        assert all(entry.actor_id == "a" and entry.name.startswith(f"{STORE}/entries/") for entry in writes)
        assert set(Counter(each.path for each in memory.entries).values()) == {1}


def pinned_groups(memory):
    contents = [each.content for each in memory.entries if each.pinned]
    return groups(fact_lines.facts("\n".join(contents)))
