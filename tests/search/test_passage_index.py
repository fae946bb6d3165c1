"""An index that was changed step by step scores like one that was built at once."""

import random

import numpy as np
import pytest

from afterturn.search import keywords, meaning
from afterturn.search.embedding.vectors import unit
from afterturn.search.index import PassageIndex, Query, searchable

WORDS = [f"w{number}" for number in range(30)]


@pytest.mark.parametrize("seed", range(4))
def test_additions_and_removals_leave_no_trace(seed, monkeypatch):
    monkeypatch.setattr(keywords, "RECENT_TERMS", 40)
    monkeypatch.setattr(meaning, "REFIT_SHARE", 0)
    chance, numbers = random.Random(seed), np.random.default_rng(seed)
    index, held = PassageIndex(), {}

    def vector():
        return unit(numbers.normal(size=(1, 16)).astype(np.float32))

    def add(target, text, vectors):
        rows = target.add([searchable(text)])
        if vectors is not None:
            target.meaning.put(rows, vectors)
        return rows[0]

    for _ in range(60):
        if held and chance.random() < 0.3:
            del held[(row := chance.choice(list(held)))]
            index.remove(np.array([row]))
        else:
            passage = (
                " ".join(chance.choices(WORDS, k=chance.randint(0, 8))),
                vector() if chance.random() < 0.8 else None,
            )
            held[add(index, *passage)] = passage
        fresh = PassageIndex()
        for passage in held.values():
            add(fresh, *passage)
        query = Query(" ".join(chance.sample(WORDS, 3)), vector()[0], 0.6)
        scores, matches, _ = index.scores(query)
        assert scores[list(held)] == pytest.approx(fresh.scores(query)[0], abs=1e-3)
        assert set(np.flatnonzero(matches)) <= held.keys()
