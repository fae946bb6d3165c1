"""Asks a language model for facts and operations."""

from collections.abc import Sequence

from afterturn.distil.contract import (
    Candidate,
    DistillerError,
    DistillerUnusableError,
    Duplicate,
    Guidance,
    Move,
    Operation,
    Shortlist,
    Supersede,
    Turn,
    WorkCounts,
)
from afterturn.distil.model import prompts
from afterturn.distil.model.answers import LASTING_KINDS, Answer, Note, Notes, Review, answer_format, parse
from afterturn.distil.model.endpoint import Endpoint
from afterturn.distil.wording import share_found, slips_into_english

ATTEMPTS = 3


class ModelDistiller:
    def __init__(self, endpoint: Endpoint, model: str, counts: WorkCounts) -> None:
        if endpoint.settings.llm_base_url is None:
            raise DistillerUnusableError(
                f"the model {model!r} needs an endpoint: set AFTERTURN_LLM_BASE_URL, or use the model 'builtin'"
            )
        self.token_budget = endpoint.settings.llm_window_tokens
        self._endpoint, self._model, self._counts = endpoint, model, counts

    async def distil(self, turns: Sequence[Turn], guidance: Guidance) -> list[Candidate]:
        notes = await self._ask(prompts.DISTIL, guidance, prompts.show_conversation(turns, guidance), Notes)
        said = {sentence.number: sentence.text for turn in turns for sentence in turn.sentences}
        return [_candidate(note, said, guidance) for note in notes.facts if note.kind in LASTING_KINDS]

    async def merge(self, shortlist: Shortlist, guidance: Guidance) -> list[Operation]:
        review = await self._ask(prompts.MERGE, guidance, prompts.show_board(shortlist, guidance), Review)
        outdated = [pair for pair in review.pairs if pair.relation == "outdated"]
        # The facts were shown oldest first. A model that gets even their order wrong is guessing.
        self._counts.facts_rejected += sum(pair.earlier >= pair.later for pair in outdated)
        return [
            *(Duplicate(pair.later, pair.earlier) for pair in review.pairs if pair.relation == "same"),
            *(Supersede(pair.later, pair.earlier) for pair in outdated if pair.earlier < pair.later),
            *(Move(filing.fact, filing.path) for filing in review.moves),
        ]

    async def _ask(self, task: str, guidance: Guidance, shown: str, shape: type[Answer]) -> Answer:
        system = prompts.system_prompt(task, guidance)
        for attempt in range(ATTEMPTS):
            user = shown + prompts.TRY_AGAIN if attempt else shown
            text = await self._endpoint.complete(
                self._model, system, user, answer_format(shape), self._counts, greedy=not attempt
            )
            if (answer := parse(text, shape)) is not None:
                return answer
        fault = "not the JSON that was asked for" if text.strip() else "empty"
        raise DistillerError(f"the model's answer was {fault}, {ATTEMPTS} times")


def _candidate(note: Note, said: dict[int, str], guidance: Guidance) -> Candidate:
    """Undoes two habits of small models."""
    cited = " ".join(said.get(number, "") for number in note.cites)
    if any(share_found(example, note.text) > 0.6 > share_found(example, cited) for example in prompts.EXAMPLE_FACTS):
        # A copied example rests on nothing that the user said, and the guards refuse it as such.
        return Candidate(note.text, (), note.path)
    if not guidance.instructions and slips_into_english(note.text, cited):
        return Candidate(cited, tuple(note.cites), note.path)
    return Candidate(note.text, tuple(note.cites), note.path)
