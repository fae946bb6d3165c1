"""Orders facts and passages by how much they would help with a query, and leaves out those that would not.

The constants are on the scale of `PassageIndex.scores`, where a good match has about 0.5.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from afterturn.recall.context.visibility import Verdicts
from afterturn.recall.transcript import Mask, Transcript
from afterturn.search.affinity import affinity, best_rows
from afterturn.search.embedding.vectors import Floats
from afterturn.search.index import Query
from afterturn.v1.fact_recall_pb2 import RecalledFact, RecallFactsResponse

# The share of the gap that a passage makes up: to the one before it, which may ask what it answers; to the one after
# it; and, for the user's words, to the best of the reply, which often names the topic better than they did.
PULL_OF_PREVIOUS, PULL_OF_NEXT, PULL_OF_REPLY = 0.45, 0.3, 0.5
# A passage gains from a stretch of talk on the topic, and from being in a session that has a good match.
STRETCH_REACH, STRETCH_WEIGHT, SESSION_WEIGHT = 3, 0.6, 0.25
# The assistant says far more than the user, and much of it is general. Its best passage competes on equal terms,
# and each next one is held back further, up to this much.
ASSISTANT_HANDICAP, HANDICAP_STEPS = 0.4, 12
GAVE_FACT_BONUS = 0.06
# For each factor of e in length, since a long passage takes the room of several short ones.
LENGTH_COST, USUAL_BYTES = 0.02, 150
# A fact goes ahead of the passage that it came from, the more so the better it matches by itself.
FACT_LEAD, FACT_OWN_WEIGHT = 0.03, 0.3
# What a fact that has no passage gets in place of the gains from its surroundings.
LONE_FACT_FACTOR = 1.4

# Below the first affinity nothing is shown, and from the second on all that has a share of the best score.
UNRELATED, RELATED = 0.3, 0.48
# That share, by the number of passages. A long history spreads an answer over more, and weaker, matches.
HISTORY_SIZES, LEAST_SHARES = (100, 400), (0.17, 0.1)
# Those suit this many passages. The best of a few is less likely to match by chance, so less is asked of it.
USUAL_PASSAGES, LEAST_STRICTNESS = 1000, 0.8
# Room that is left over goes to a few statements of the user's whose raw cosine is at least `UNRELATED`. One from a
# later conversation than the best match needs far less: "we upgraded" shares no word with the plan that it ends.
AFTERTHOUGHTS, LATER_COSINE, LATER_MICROSECONDS = 5, 0.12, 3600 * 10**6
# An echo of the query must not raise the bar for everything else.
GOOD_SCORE = 0.6


class _Scores(NamedTuple):
    """For each passage: its match, that with what its neighbours add, and its claim to room."""

    own: Floats
    in_place: Floats
    claim: Floats


def most_relevant(
    query: Query, transcript: Transcript, showable: Mask, verdicts: Verdicts, recalled: RecallFactsResponse, count: int
) -> Iterator[RecalledFact | int]:
    """Facts, and about `count` of the rows that are `showable`, best first."""
    total, _, words = transcript.index.scores(query)
    scores = _score(total * showable, query, transcript, showable, verdicts)
    best = min(max([scores.in_place.max(initial=0), *recalled.scores]), GOOD_SCORE)
    surest = max(affinity(transcript.index, query, scores.own, words), recalled.affinity)
    surest /= max(math.sqrt(math.log(len(showable) + len(recalled.facts) + 1, USUAL_PASSAGES)), LEAST_STRICTNESS)
    if surest <= UNRELATED or best <= 0:
        return
    least_share = float(np.interp(len(showable), HISTORY_SIZES, LEAST_SHARES))
    floor = best * np.interp(surest, (UNRELATED, RELATED), (1, least_share))

    columns, passes = transcript.columns, showable & (scores.in_place >= floor)
    # "Noted." means nothing without what it answers.
    related = np.flatnonzero(passes & (columns["from_user"] | ~columns["brief"] | passes[columns["previous"]]))
    rows = related[best_rows(scores.claim[related], count)]
    claims: list[tuple[float, RecalledFact | int]] = list(zip(scores.claim[rows].tolist(), rows.tolist(), strict=True))
    for fact, score in zip(recalled.facts, recalled.scores, strict=True):
        sources = [row for row in transcript.rows(source.fingerprint for source in fact.sources) if showable[row]]
        if not sources:
            if score >= floor:
                claims.append((LONE_FACT_FACTOR * score + GAVE_FACT_BONUS + FACT_LEAD, fact))
        elif max(score, scores.in_place[row := max(sources, key=scores.claim.item)]) >= floor:
            claims.append((scores.claim[row] + FACT_LEAD + FACT_OWN_WEIGHT * (score - scores.own[row]), fact))
    yield from (each for _, each in sorted(claims, key=lambda pair: -pair[0]))
    if surest >= RELATED and len(rows):
        yield from _afterthoughts(query, transcript, showable & ~passes, int(scores.own.argmax()))


def newest(
    transcript: Transcript, showable: Mask, recalled: RecallFactsResponse, count: int
) -> list[RecalledFact | int]:
    """As `most_relevant`, for a context without a query."""
    rows = np.flatnonzero(showable)
    rows = rows[np.lexsort((rows, -transcript.columns["message"][rows], -transcript.columns["said"][rows]))[:count]]
    times: list[tuple[int, RecalledFact | int]] = [(fact.stated_time.ToMicroseconds(), fact) for fact in recalled.facts]
    times += zip(transcript.columns["said"][rows].tolist(), rows.tolist(), strict=True)
    return [each for _, each in sorted(times, key=lambda pair: -pair[0])]


def _afterthoughts(query: Query, transcript: Transcript, passed_over: Mask, best_row: int) -> list[int]:
    meaning, columns = transcript.index.meaning, transcript.columns
    rows = np.flatnonzero(passed_over & meaning.embedded & columns["from_user"] & ~columns["asks"])
    if query.vector is None or not query.meaning_weight or not len(rows):
        return []
    later = columns["said"][rows] > columns["said"][best_row] + LATER_MICROSECONDS
    margins = (meaning.vectors @ query.vector)[rows] - np.where(later, LATER_COSINE, UNRELATED)
    return [int(rows[place]) for place in best_rows(margins, AFTERTHOUGHTS) if margins[place] >= 0]


def _score(own: Floats, query: Query, transcript: Transcript, showable: Mask, verdicts: Verdicts) -> _Scores:
    columns = transcript.columns
    previous, following, from_user = columns["previous"], columns["next"], columns["from_user"]
    gain = np.maximum(PULL_OF_PREVIOUS * (own[previous] - own), PULL_OF_NEXT * (own[following] - own))
    gain = np.maximum(gain, PULL_OF_REPLY * (_best_of_group(own * ~from_user, columns["turn"]) - own) * from_user)
    before = after = np.maximum(own, 0)
    stretch = np.zeros_like(own)
    for _ in range(STRETCH_REACH):
        before, after = before[previous], after[following]
        stretch += before + after
    in_place = own + np.maximum(gain, 0) + STRETCH_WEIGHT / (2 * STRETCH_REACH) * stretch

    claim = (
        in_place + SESSION_WEIGHT * _best_of_group(own, columns["opening"]) + query.exactness(transcript.index.keywords)
    )
    handicap, replies = np.float32(ASSISTANT_HANDICAP) * ~from_user, np.flatnonzero(showable & ~from_user)
    leading = replies[best_rows(claim[replies], HANDICAP_STEPS)]
    handicap[leading] *= np.arange(len(leading)) / HANDICAP_STEPS
    claim += (
        np.float32(GAVE_FACT_BONUS) * verdicts.gave_fact
        - handicap
        - LENGTH_COST * np.log(columns["bytes"] / USUAL_BYTES)
    )
    return _Scores(own, in_place * showable, claim)


def _best_of_group(scores: Floats, first_rows: NDArray[np.intp]) -> Floats:
    best = np.zeros_like(scores)
    np.maximum.at(best, first_rows, scores)
    return best[first_rows]
