"""Tells a user's own words from those that they pasted, quoted or imagined. Every call blocks."""

from afterturn.distil.voice.reader import VoiceReader, own_spans

__all__ = ["VoiceReader", "own_spans"]
