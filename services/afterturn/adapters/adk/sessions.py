"""ADK's session service. Each event is an item, and the user is the actor."""

import asyncio
import uuid
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from google.adk.errors import StaleSessionError
from google.adk.errors.already_exists_error import AlreadyExistsError
from google.adk.errors.session_not_found_error import SessionNotFoundError
from google.adk.events import Event
from google.adk.sessions import BaseSessionService, Session, State
from google.adk.sessions.base_session_service import GetSessionConfig, ListSessionsResponse
from msgspec.structs import replace

from afterturn.adapters.adk.items import (
    Stored,
    conversation_id,
    event_item,
    state_item,
    state_of,
    unshared,
    with_prefix,
)
from afterturn.adapters.session_log import AnyClient, Copy, SessionLog, unparsed
from afterturn.client import types
from afterturn.client.session_ids import session_id_for
from afterturn.errors import Aborted, AlreadyExists, NotFound

# Keys of a session's metadata.
_APP, _SESSION = "adk_app", "adk_session"


class SessionService(BaseSessionService):
    """`app:` and `user:` state are logs of changes in sessions of their own, so concurrent writers lose no key."""

    def __init__(self, client: AnyClient, store: str) -> None:
        self._log = SessionLog(client, store, unparsed)
        self._appending: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def create_session(
        self, *, app_name: str, user_id: str, state: dict[str, Any] | None = None, session_id: str | None = None
    ) -> Session:
        client, store = self._log.client, self._log.store
        session_id = (session_id or "").strip() or str(uuid.uuid4())
        stored_id, labels = conversation_id(app_name, user_id, session_id), {_APP: app_name, _SESSION: session_id}
        try:
            created = await client.create_session(store, stored_id, actor_id=user_id, metadata=labels)
        except AlreadyExists:
            raise AlreadyExistsError(f"Session {session_id} already exists.") from None
        if own := unshared(state or {}):
            created = replace(created, revision=(await client.append(store, stored_id, [state_item(own)])).revision)
        await self._share(app_name, user_id, state or {})
        shared = _state_in(await self._log.copies(*_shared_ids(app_name, user_id)))
        return _session(app_name, session_id, created, own | shared, [])

    async def get_session(
        self, *, app_name: str, user_id: str, session_id: str, config: GetSessionConfig | None = None
    ) -> Session | None:
        session_id = session_id.strip()
        stored_id = conversation_id(app_name, user_id, session_id)
        own, *shared = await self._log.copies(stored_id, *_shared_ids(app_name, user_id))
        if not own.session:
            return None
        outlines = [Stored.of(item) for item in own.records]
        events = [(item, outline) for item, outline in zip(own.records, outlines, strict=True) if not outline.kind]
        state = unshared(state_of(outlines)) | _state_in(shared)
        return _session(app_name, session_id, own.session, state, _chosen(events, config or GetSessionConfig()))

    async def list_sessions(self, *, app_name: str, user_id: str | None = None) -> ListSessionsResponse:
        listed = self._log.client.list_sessions(self._log.store, actor_id=user_id, metadata={_APP: app_name})
        sessions = [_session(app_name, found.metadata[_SESSION], found, {}, []) async for found in listed]
        return ListSessionsResponse(sessions=sorted(sessions, key=lambda session: session.last_update_time))

    async def delete_session(self, *, app_name: str, user_id: str, session_id: str) -> None:
        await self._log.delete(conversation_id(app_name, user_id, session_id.strip()))

    async def get_user_state(self, *, app_name: str, user_id: str) -> dict[str, Any]:
        state = _state_in(await self._log.copies(_user_state_id(app_name, user_id)))
        return {key.removeprefix(State.USER_PREFIX): value for key, value in state.items()}

    async def append_event(self, session: Session, event: Event) -> Event:
        return (await self.append_events(session, [event]))[0]

    async def append_events(self, session: Session, events: list[Event]) -> list[Event]:
        """Raises StaleSessionError if someone else has appended since `session` was read."""
        whole = [event for event in events if not event.partial]
        if not whole:
            return list(events)
        # Tasks that share one Session object take turns, so that they do not make it stale for each other.
        async with self._appending.setdefault(id(session), asyncio.Lock()):
            await self._store(session, whole)
            for event in whole:
                await super().append_event(session, event)
            delta = {key: value for event in whole for key, value in event.actions.state_delta.items()}
            await self._share(session.app_name, session.user_id, delta)
        return list(events)

    async def _store(self, session: Session, events: list[Event]) -> None:
        stored_id = conversation_id(session.app_name, session.user_id, session.id)
        revision = int(session._storage_update_marker) if session._storage_update_marker else None
        items = [event_item(event) for event in events]
        try:
            appended = await self._log.client.append(self._log.store, stored_id, items, expected_revision=revision)
        except NotFound:
            raise SessionNotFoundError(f"Session {session.id} not found.") from None
        except Aborted:
            raise StaleSessionError(f"Session {session.id} has changed since it was read. Get it again.") from None
        session._storage_update_marker = str(appended.revision)
        session.last_update_time = appended.items[-1].create_time.timestamp()

    async def _share(self, app_name: str, user_id: str, delta: dict[str, Any]) -> None:
        app_state_id = _app_state_id(app_name)
        # User state belongs to the user's actor, so that erasing the actor removes it.
        for prefix, state_id, actor_id in (
            (State.APP_PREFIX, app_state_id, app_state_id),
            (State.USER_PREFIX, _user_state_id(app_name, user_id), user_id),
        ):
            if changes := with_prefix(delta, prefix):
                await self._log.append(state_id, [state_item(changes)], partial(self._log.create, state_id, actor_id))


def _state_in(copies: list[Copy]) -> dict[str, Any]:
    return state_of(Stored.of(item) for copy in copies for item in copy.records)


def _shared_ids(app_name: str, user_id: str) -> tuple[str, str]:
    return _app_state_id(app_name), _user_state_id(app_name, user_id)


def _app_state_id(app_name: str) -> str:
    return session_id_for("adk-app-state", app_name)


def _user_state_id(app_name: str, user_id: str) -> str:
    return session_id_for("adk-user-state", app_name, user_id)


def _session(
    app_name: str, session_id: str, found: types.Session | types.SessionRead, state: dict[str, Any], events: list[Event]
) -> Session:
    session = Session(
        id=session_id,
        app_name=app_name,
        user_id=found.actor_id,
        state=state,
        events=events,
        last_update_time=found.last_activity_time.timestamp(),
    )
    # ADK keeps this for a service's revision, and carries it along when it copies a session.
    session._storage_update_marker = str(found.revision)
    return session


def _chosen(stored: list[tuple[types.Item, Stored]], config: GetSessionConfig) -> list[Event]:
    items = [item for item, outline in stored if outline.timestamp >= (config.after_timestamp or 0)]
    if config.num_recent_events is not None:
        items = items[max(len(items) - config.num_recent_events, 0) :]
    events = [Event.model_validate_json(bytes(item.raw)) for item in items]
    if len(events) == len(stored):
        return events
    # Models refuse a tool's response whose call was cut off.
    calls = {call.id for event in events for call in event.get_function_calls()}
    return [event for event in events if all(response.id in calls for response in event.get_function_responses())]
