"""Decides whose each message of a file is."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from afterturn.client.session_ids import session_id_for
from afterturn.transfer.records import Item, Note, Record, Session

_MOST_WAITING = 1000


def composed(actor_id: str) -> str:
    """Equal for ids that differ only in how Unicode writes their accents."""
    return unicodedata.normalize("NFC", actor_id)


class Speakers:
    """A session has one actor, so a second person's messages, and the replies to them, get a session of their own.

    A session's `actor_id` here is what one message names, if anything. `default` owns those that begin with none.
    """

    def __init__(self, default: str) -> None:
        self._default = default
        self._spellings: dict[str, str] = {}
        self._owners: dict[str, str] = {}
        self._latest: dict[str, str] = {}
        self._waiting: dict[str, list[tuple[Session, Item]]] = {}
        self._announced: Session | None = None
        self._told: set[str] = set()

    def add(self, session: Session, item: Item, *, by_agent: bool) -> Iterator[Record]:
        """What the agent says does not tell whose a session is, so a greeting waits for the first person to speak."""
        if by_agent and session.session_id not in self._owners:
            self._waiting.setdefault(session.session_id, []).append((session, item))
            if len(self._waiting) + len(self._waiting[session.session_id]) > _MOST_WAITING:
                yield from self.finish()
            return
        yield from self.turn_to(replace(session, actor_id="") if by_agent else session)
        assert self._announced is not None
        yield replace(item, session_id=self._announced.session_id)

    def turn_to(self, session: Session) -> Iterator[Record]:
        """Announces the session that this actor's messages go to."""
        session_id, waiting = session.session_id, self._waiting.pop(session.session_id, [])
        written = session.actor_id or next((early.actor_id for early, _ in waiting if early.actor_id), "")
        written = written or self._latest.get(session_id, self._default)
        actor_id = self._latest[session_id] = self._spellings.setdefault(composed(written), written)
        if actor_id != written:
            reason = f"the actor {actor_id} is written in two Unicode forms (NFC and NFD); the first counts for both"
            yield from self._once(session.where, reason)
        if actor_id != self._owners.setdefault(session_id, actor_id):
            own_id = session_id_for(f"{session_id}-{actor_id}")
            reason = f"the actor of session {session_id} changes to {actor_id}, whose messages go to session {own_id}"
            yield from self._once(session.where, reason)
            session_id = own_id
        if (session := replace(session, session_id=session_id, actor_id=actor_id)) != self._announced:
            self._announced = session
            yield session
        yield from (item for _, item in waiting)

    def finish(self) -> Iterator[Record]:
        for (session, _), *_ in list(self._waiting.values()):
            yield from self.turn_to(session)

    def _once(self, where: str, reason: str) -> Iterator[Note]:
        if reason not in self._told:
            self._told.add(reason)
            yield Note(where, reason)
