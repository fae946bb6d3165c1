"""Picks the facts that belong in every prompt, whatever it is about."""

from collections.abc import Sequence

from afterturn.distil.builtin.classifier import Verdict, optional_classifier


def are_standing(texts: Sequence[str]) -> list[bool]:
    """Whether each says how the assistant should behave, or what would harm the user if forgotten. It blocks."""
    classifier = optional_classifier() if texts else None
    return [classifier is not None and is_standing(classifier.sentence(text)) for text in texts]


def is_standing(verdict: Verdict) -> bool:
    """The mark was trained only on what is worth keeping, so it says nothing about other sentences."""
    return verdict.standing and verdict.lasting > 0.3
