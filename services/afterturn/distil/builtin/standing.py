"""Picks the facts that belong in every prompt, whatever it is about."""

from collections.abc import Sequence

from afterturn.distil.builtin.classifier import shared_classifier


def are_standing(texts: Sequence[str]) -> list[bool]:
    """Whether each says how the assistant should behave, or what would harm the user if forgotten. It blocks."""
    return [verdict.kind in ("instructions", "health") for verdict in shared_classifier().classify(texts)]
