"""Asks a language model for facts, for operations, and for its verdict on what is in doubt."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from datetime import date, datetime, time, timedelta

import msgspec

from afterturn.distil.contract import (
    Candidate,
    DistillerError,
    DistillerUnusableError,
    Duplicate,
    Guidance,
    Move,
    Operation,
    Retract,
    Shortlist,
    Supersede,
    Turn,
    WorkCounts,
)
from afterturn.distil.doubts import Doubt
from afterturn.distil.model import check_prompt, prompts
from afterturn.distil.model.answers import (
    LASTING_KINDS,
    Answer,
    Note,
    Notes,
    Pair,
    Review,
    answer_format,
    parse,
    verdicts_shape,
)
from afterturn.distil.model.endpoint import Endpoint
from afterturn.distil.wording import estimate_tokens, share_found, slips_into_english

ATTEMPTS = 3

# Held while a language model is asked.
ModelSlot = Callable[[], AbstractAsyncContextManager[object]]


class ModelDistiller:
    def __init__(self, endpoint: Endpoint, model: str, counts: WorkCounts, slot: ModelSlot = nullcontext) -> None:
        if endpoint.settings.llm_base_url is None:
            raise DistillerUnusableError(
                f"The model {model!r} needs an endpoint. Set AFTERTURN_LLM_BASE_URL, or use the model 'builtin'."
            )
        # The rest is for the known facts.
        self.token_budget = endpoint.settings.llm_window_tokens * 4 // 5
        self._endpoint, self._model, self._counts, self._slot = endpoint, model, counts, slot

    async def distil(self, turns: Sequence[Turn], guidance: Guidance) -> list[Candidate]:
        system = prompts.system_prompt(prompts.DISTIL, guidance)
        notes = await self._ask(system, prompts.show_conversation(turns, guidance), Notes)
        return [candidate for note in notes.facts if (candidate := _candidate(note, turns, guidance))]

    async def merge(self, shortlist: Shortlist, guidance: Guidance) -> list[Operation]:
        system = prompts.system_prompt(prompts.MERGE, guidance)
        review = await self._ask(system, prompts.show_shortlist(shortlist, guidance), Review)
        taken_back = {fact.number for fact in shortlist.facts if fact.takes_back}
        return [
            *(_operation(pair, pair.later in taken_back) for pair in review.pairs if pair.relation != "both_true"),
            *(Move(filing.fact, filing.path) for filing in review.moves),
        ]

    async def check(self, doubts: Sequence[Doubt]) -> list[bool]:
        confirmed: list[bool] = []
        for batch in self._batches(doubts):
            choices = [check_prompt.verdicts(doubt) for doubt in batch]
            answer = await self._ask(check_prompt.task(batch), check_prompt.show_doubts(batch), verdicts_shape(choices))
            verdicts = msgspec.structs.astuple(answer)
            confirmed += (verdict == yes for verdict, (_, yes) in zip(verdicts, choices, strict=True))
        return confirmed

    def _batches(self, doubts: Sequence[Doubt]) -> Iterator[list[Doubt]]:
        """One, unless the doubts need more room than the conversation and the known facts had together."""
        batch: list[Doubt] = []
        room = 0
        for doubt in doubts:
            tokens = estimate_tokens(check_prompt.show_doubt(doubt)) + 2
            if batch and tokens > room:
                yield batch
                batch = []
            room = (room if batch else self.token_budget * 5 // 4) - tokens
            batch.append(doubt)
        if batch:
            yield batch

    async def _ask(self, system: str, shown: str, shape: type[Answer]) -> Answer:
        async with self._slot():
            for attempt in range(ATTEMPTS):
                user = shown + prompts.TRY_AGAIN if attempt else shown
                text = await self._endpoint.complete(
                    self._model, system, user, answer_format(shape), self._counts, greedy=not attempt
                )
                if (answer := parse(text, shape)) is not None:
                    return answer
        fault = "not the JSON that was asked for" if text.strip() else "empty"
        raise DistillerError(
            f"The model's answer was {fault}, {ATTEMPTS} times. Run again, or check the model with `afterturn doctor`."
        )


def _candidate(note: Note, turns: Sequence[Turn], guidance: Guidance) -> Candidate | None:
    cited = [(turn, sentence) for turn in turns for sentence in turn.sentences if sentence.number in note.cites]
    expire_time = _end_of(note.until, cited[-1][0].time) if cited and note.kind == "temporary" else None
    if not (note.kind in LASTING_KINDS or note.kind == "retraction" or expire_time):
        return None
    text, said, known = note.text, " ".join(sentence.text for _, sentence in cited), prompts.known_facts(guidance)
    builds_on = tuple(known[label] for label in dict.fromkeys(note.builds_on) if label in known)
    sources = " ".join([*(turn.text for turn in turns), *builds_on])
    if any(share_found(example, text) > 0.6 > share_found(example, sources) for example in prompts.EXAMPLE_FACTS):
        # A copied example rests on nothing that the user said, and the guards refuse it as such.
        return Candidate(text, (), note.path)
    return Candidate(
        said if not guidance.instructions and slips_into_english(text, said) else text,
        tuple(note.cites),
        note.path,
        expire_time=expire_time,
        standing=note.standing or note.kind == "standing_request",
        takes_back=note.kind == "retraction",
        builds_on=builds_on,
    )


def _end_of(last_day: str, said: datetime) -> datetime | None:
    """The speaker's midnight after a day, unless that is no day or was already over."""
    try:
        end = datetime.combine(date.fromisoformat(last_day) + timedelta(days=1), time(), said.tzinfo)
    except (ValueError, OverflowError):
        return None
    return end if end > said else None


def _operation(pair: Pair, takes_back: bool) -> Operation:
    if takes_back:
        return Retract(pair.earlier, by=pair.later)
    match pair.relation:
        case "same":
            return Duplicate(pair.later, of=pair.earlier)
        case "refined":
            return Duplicate(pair.earlier, of=pair.later)
    return Supersede(pair.later, replaces=pair.earlier)
