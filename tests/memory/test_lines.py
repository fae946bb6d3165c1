"""Any Markdown survives being stored as lines, and any edit can be undone. No database is needed."""

from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import pairwise
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from afterturn.formats import fact_lines
from afterturn.limits import FACT_LINES
from afterturn.memory.change import Change
from afterturn.memory.entry import AGENT, Entry
from afterturn.memory.lines import align, join
from afterturn.memory.revision import Revision
from afterturn.memory.undo import undo
from afterturn.memory.writes import LINES_FOR_AN_APPEND
from afterturn.v1.memory_pb2 import ManagedMemoryEntry

NOW = datetime(2025, 1, 1, tzinfo=UTC)
PIECES = ["a", "b", "- a", "  c ", "# H", "## I", "---", "", " ", "```", "~~~x", "\n", "\n", "\n", "\r\n", "\r\n", "\r"]
markdown = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
fact_line_limits = st.sampled_from([FACT_LINES, 0, 1, 3])


@contextmanager
def limited_to(limit):
    with patch("afterturn.memory.revision.FACT_LINES", limit), patch("afterturn.memory.lines._BLOCKS_IN_A_STRETCH", 2):
        yield


def holding(content):
    revision = Revision(NOW, {}, {}, {})
    revision.put(Entry.new("e", ManagedMemoryEntry(actor_id="a", path="/x", content=content), NOW))
    revision.take()
    return revision


def edit(revision, content):
    """Returns what undoes it."""
    before = revision.lines["e"]
    revision.put(revision.entries["e"].revised(NOW, content=content))
    delta, sides = revision.take(), {"e": (before, revision.lines["e"])}
    return delta, lambda: undo(revision, Change.of(delta, "a", AGENT, NOW), delta.events, sides)


def current(revision):
    return {fact.id: fact.text for fact in revision.facts.values() if fact.state == "CURRENT"}


@settings(max_examples=300)
@given(markdown, st.lists(markdown, min_size=1, max_size=3))
def test_contents_come_back_exactly_and_so_do_names(first, later):
    revision, earlier = holding(first), []
    for content in later:
        state = revision.entries["e"].content, current(revision)
        earlier.append((state, edit(revision, content)[1]))
        lines = revision.lines["e"]
        assert join(lines) == content
        assert [line.text for line in lines if line.fact_id] == fact_lines.facts(content)
        assert current(revision) == {line.fact_id: line.text for line in lines if line.fact_id}
        assert all(one.position < other.position for one, other in pairwise(lines))
    for state, take_back in reversed(earlier):
        take_back()
        revision.take()
        assert (revision.entries["e"].content, current(revision)) == state


@settings(max_examples=300)
@given(markdown, st.lists(markdown, min_size=1, max_size=3), st.integers(0, 4))
def test_so_do_those_that_pass_the_limit_on_facts(first, later, limit):
    with limited_to(limit):
        revision, earlier = holding(first), []
        assert len(current(revision)) <= limit
        for content in later:
            state = revision.entries["e"].content, current(revision)
            earlier.append((state, edit(revision, content)[1]))
            assert join(revision.lines["e"]) == content
        for state, take_back in reversed(earlier):
            take_back()
            revision.take()
            assert (revision.entries["e"].content, current(revision)) == state
            assert current(revision) == {line.fact_id: line.text for line in revision.lines["e"] if line.fact_id}


def test_an_undo_removes_its_line_even_if_that_has_moved_up_and_become_a_fact():
    with limited_to(2):
        revision = holding("a\nb")
        _, take_back = edit(revision, "a\nb\nc")
        edit(revision, "b\nc")
        take_back()
    assert (revision.entries["e"].content, list(current(revision).values())) == ("b", ["b"])


@settings(max_examples=600)
@given(markdown, markdown, fact_line_limits)
def test_an_append_needs_only_the_last_lines(content, more, limit):
    with limited_to(limit):
        whole = holding(content)
        head, tail = whole.lines["e"][:-LINES_FOR_AN_APPEND], whole.lines["e"][-LINES_FOR_AN_APPEND:]
        part = Revision(NOW, dict(whole.entries), {"e": tail}, dict(whole.facts))
        for revision in (whole, part):
            edit(revision, revision.entries["e"].content_followed_by(more))
    lines = head + part.lines["e"]
    assert [(each.raw, each.text, each.heading) for each in lines] == [
        (each.raw, each.text, each.heading) for each in whole.lines["e"]
    ]
    assert all(one.position < other.position for one, other in pairwise(lines))


def test_an_undo_leaves_later_lines_and_puts_its_own_back_in_place():
    revision = holding("# Food\r\n- figs\r\n- tea\r\n\r\n# Sport\r\n- rows\r\n")
    _, take_back = edit(revision, "# Food\r\n- tea\r\n\r\n# Sport\r\n- rows\r\n\r\n# Music\r\n- oboe\r\n")
    edit(revision, "top\r\n# Food\r\n- tea\r\n- plums\r\n\r\n# Sport\r\n\r\n# Music\r\n- oboe\r\n")
    take_back()
    assert revision.entries["e"].content == "top\r\n# Food\r\n- figs\r\n- tea\r\n- plums\r\n\r\n# Sport\r\n"


def test_lines_put_in_one_place_again_and_again_write_only_themselves():
    for place in ("# New\n{new}\n{old}", "{old}\n{new}\n# End", "{new}\n{old}"):
        revision, old, written = holding(place.format(new="x", old="y")), "x\ny", 0
        for number in range(150):
            written += len(edit(revision, place.format(new=number, old=old))[0].added_lines)
            old = f"{number}\n{old}" if place.index("new") < place.index("old") else f"{old}\n{number}"
        assert written <= 150 * 3


@given(st.lists(st.integers(0, 9)), st.lists(st.integers(0, 9)))
def test_an_alignment_pairs_equal_elements_in_order(old, new):
    kept = align(old, new)
    assert all(new[index] == old[origin] for index, origin in kept.items())
    assert list(kept) == sorted(kept) and list(kept.values()) == sorted(set(kept.values()))
    assert len(align(old, old + new)) == len(old)
