"""Ranks an actor's entries or facts against a query, each by its best passage."""

from collections.abc import Iterable, Set
from typing import NamedTuple

import numpy as np

from afterturn.memory.search.actor_index import ActorIndex, IndexedFact
from afterturn.search.affinity import affinity, best_rows
from afterturn.search.embedding.vectors import Floats
from afterturn.search.index import Query, lifted_by_neighbours

LABEL_WEIGHT = 0.15
NEIGHBOUR_PULL = 0.35
NEIGHBOUR_REACH = 2
# Entries made this close in time are taken to come from one conversation.
SAME_OCCASION_SECONDS = 600


class Hit(NamedTuple):
    entry_id: str
    score: float
    # The entry's fact that matched best, if it has any.
    fact: IndexedFact | None
    # The text that matched best, which may be the description or a heading.
    passage: str


def rank(index: ActorIndex, query: Query, *, path_prefix: str = "", session_id: str = "", limit: int = 10) -> list[Hit]:
    order = index.in_order
    if not len(order):
        return []
    scores, slots = passage_scores(index, query), index.rows["slot"][order]
    starts = np.flatnonzero(np.diff(slots, prepend=-1, append=-1))
    entry_scores = np.maximum.reduceat(scores, starts[:-1])
    hits: list[Hit] = []
    # Among equals the newer entry comes first.
    for number in np.argsort(entry_scores, kind="stable")[::-1]:
        if len(hits) == limit or entry_scores[number] == -np.inf:
            break
        entry, span = index.entries[slots[starts[number]]], slice(starts[number], starts[number + 1])
        if entry and entry.path.startswith(path_prefix) and session_id in ("", entry.session_id):
            rows, own_scores = order[span], scores[span]
            facts = index.rows["is_fact"][rows]
            fact = index.passage(rows[facts][own_scores[facts].argmax()]).fact if facts.any() else None
            hits.append(
                Hit(entry.entry_id, float(entry_scores[number]), fact, index.passage(rows[own_scores.argmax()]).text)
            )
    return hits


class BestFacts(NamedTuple):
    ids: list[str]
    scores: dict[str, float]
    affinity: float


def best_facts(index: ActorIndex, query: Query, count: int, among: Set[str] | None, also: Iterable[str]) -> BestFacts:
    """`also` names facts whose scores are wanted even if they are not among the best. Neighbours lift nothing here."""
    with index.lock:
        total, _, words = index.scorer.scores(query)
        scores = total + LABEL_WEIGHT * index.labels.scores(query.words)[index.slots["label_row"][index.rows["slot"]]]
        wanted = index.rows["is_fact"] & index.scorer.keywords.present
        if among is not None:
            wanted = np.isin(np.arange(len(wanted)), [row for fact_id in among for row in index.rows_of(fact_id)])
        exact = scores + query.exactness(index.scorer.keywords)
        rows, found = np.flatnonzero(wanted), dict[str, float]()
        rows = rows[best_rows(exact[rows], count)]
        for row, score in zip(rows.tolist(), exact[rows].tolist(), strict=True):
            if fact := index.passage(row).fact:
                found.setdefault(fact.id, score)
        others = {fact_id: max(map(exact.item, index.rows_of(fact_id)), default=0) for fact_id in also}
        return BestFacts(list(found), others | found, affinity(index.scorer, query, scores * wanted, words))


def passage_scores(index: ActorIndex, query: Query) -> Floats:
    """For the rows `in_order`. Minus infinity for one that has neither a word of the query nor a vector to compare."""
    order = index.in_order
    slots = index.rows["slot"][order]
    label_rows, created = index.slots["label_row"][slots], index.slots["create_seconds"][slots]
    scores, matches, _ = (each[order] for each in index.scorer.scores(query))
    labels = index.labels.scores(query.words)[label_rows]
    occasions = np.cumsum(np.abs(np.diff(created, prepend=created[0])) > SAME_OCCASION_SECONDS)
    lifted = lifted_by_neighbours(scores + LABEL_WEIGHT * labels, occasions, pull=NEIGHBOUR_PULL, reach=NEIGHBOUR_REACH)
    exactness = np.maximum(query.exactness(index.scorer.keywords)[order], query.exactness(index.labels)[label_rows] / 2)
    return np.where(matches | (labels > 0), lifted + exactness, -np.inf)
