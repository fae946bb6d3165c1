"""What is said in every framework's turns."""

import itertools

from tests.benchmarks.turns.bare import message

TEXTS = [message("user")["content"] for _ in range(500)]


def answer_to(history):
    return f"{len(history)} {TEXTS[len(history) % len(TEXTS)]}"


def checked_turn(ask, messages):
    """The answer shows that the model was given the whole history."""
    lengths = itertools.count(messages + 1, 2)

    async def turn():
        length = next(lengths)
        assert (await ask(TEXTS[(length - 1) % len(TEXTS)])).startswith(f"{length} ")

    return turn


def history_of(messages):
    return zip(itertools.cycle(("user", "assistant")), TEXTS[:messages])
