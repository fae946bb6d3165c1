"""Ranking and likeness on entries held in memory."""

from datetime import UTC, datetime, timedelta

import numpy as np

from afterturn.formats.fact_lines import blocks
from afterturn.memory.search.actor_index import ActorIndex, IndexedEntry, IndexedFact
from afterturn.memory.search.likeness import Likeness
from afterturn.memory.search.ranking import rank
from afterturn.search.index import Query

START = datetime(2025, 1, 1, tzinfo=UTC)


def entry(uid, content, *, days=0, said=""):
    lines = blocks(content)
    between = "".join(line.raw for line in lines if not line.text)
    facts = [
        IndexedFact(f"{uid}-{at}", str(uid), line.text, line.heading, at, said, uid)
        for at, line in enumerate(lines)
        if line.text
    ]
    return IndexedEntry(str(uid), uid, "/x", "", "", between, True, START + timedelta(days=days)), facts


def indexed(*entries):
    index = ActorIndex()
    index.update([each for each, _ in entries], [fact for _, facts in entries for fact in facts], (), ())
    return index


def ranked(query, *entries):
    return [int(hit.entry_id) for hit in rank(indexed(*entries), Query(query, None, 0))]


def test_the_day_that_a_fact_was_said_counts():
    june, july = (entry(month, "Ran a race", said=f"2023-0{month}-03T10:00:00Z") for month in (6, 7))
    assert ranked("Which race was mentioned in June?", june, july) == [6, 7]
    assert ranked("6月3日的race", june, july) == [6, 7]


def test_a_heading_speaks_for_the_lines_below_it():
    assert ranked("nut allergies", entry(1, "# Allergies\nAny nut"), entry(2, "# Snacks\nAny nut"))[0] == 1


def test_a_neighbour_from_the_same_occasion_is_lifted_but_never_past_the_match():
    match, unrelated = entry(1, "Asked about the fundraiser"), entry(3, "Likes a good poster", days=9)
    query = "Which poster was asked about for the fundraiser?"
    assert ranked(query, match, entry(2, "Shared a chili poster"), unrelated) == [1, 2, 3]
    assert ranked(query, match, entry(2, "Shared a chili poster", days=5), unrelated) == [1, 3, 2]


def test_look_alikes_are_paired_once_and_headings_never():
    entries = [entry(1, "# Pets\nHas a dog named Rex\nLikes tea"), entry(2, "# Pets\nHas a dog, named Rex.")]
    likeness = Likeness(indexed(*entries), lambda text: 0)
    assert [(first.text, second.text) for first, second in likeness.pairs(5, 0)] == [
        ("Has a dog named Rex", "Has a dog, named Rex.")
    ]
    assert [match.text for match in likeness.nearest("Gave up tea", None, 5)] == ["Likes tea"]


def test_vectors_find_an_old_pair_behind_many_newer_facts():
    entries = [entry(1, "Has a dog named Rex\nHas a dog called Rex"), entry(2, "\n".join(f"w{n}" for n in range(60)))]
    index = indexed(*entries)
    vectors = {passage.key: row for passage, row in zip(index.passages, np.eye(62, dtype=np.float16), strict=True)}
    vectors[index.passages[1].key] = vectors[index.passages[0].key]
    index.put_vectors(vectors)
    assert Likeness(index, lambda text: 0.65).pairs(1, after_version=1) == []
    (pair,) = Likeness(index, lambda text: 0.65).pairs(1, after_version=0)
    assert {match.text for match in pair} == {"Has a dog named Rex", "Has a dog called Rex"}
