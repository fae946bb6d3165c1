"""Follows a conversation from message to message."""

from afterturn.transcripts.sentences import Span

# People often leave a role-play without saying so.
_PLAYED_MESSAGES = 12
_PASTE_WORDS = 12


class VoiceReader:
    """Reads the user's messages of one session, in order."""

    def __init__(self) -> None:
        self._messages_to_play = 0
        self._announcement = ""

    def own_spans(self, text: str) -> list[Span]:
        """The parts of the message that are in the user's own voice, in order."""
        # Imported here, so that a process that reads no message never loads onnxruntime.
        from afterturn.distil.voice.message import Message

        announcement = self._announcement if len(text.split()) >= _PASTE_WORDS else ""
        message = Message(text, in_play=bool(self._messages_to_play), announcement=announcement)
        self._announcement = message.announcement
        if not message.ends_in_play:
            self._messages_to_play = 0
        else:
            self._messages_to_play = self._messages_to_play - 1 if self._messages_to_play else _PLAYED_MESSAGES
        return message.own_spans


def own_spans(text: str) -> list[Span]:
    """For a message that stands alone."""
    return VoiceReader().own_spans(text)
