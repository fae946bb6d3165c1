"""Recall: building the context for a turn."""

import asyncio

from cachetools import TTLCache

from afterturn.access.call import Call, Credentials, acting_for
from afterturn.errors import InvalidArgument
from afterturn.recall.cache import IDLE_SECONDS, Actor, TranscriptCache, View
from afterturn.recall.context.building import Question, build
from afterturn.recall.context.visibility import seen_by_agent
from afterturn.recall.handlers.requests import period
from afterturn.rpc import names
from afterturn.search.encoder import MAX_QUERY_CHARS, Encoder
from afterturn.search.index import Query
from afterturn.server.router import Router
from afterturn.v1.fact_recall_pb2 import Provenance, RecallFactsRequest, RecallFactsResponse
from afterturn.v1.recall_pb2 import BuildContextRequest, BuildContextResponse

_DEFAULT_TOKENS, _TOKENS = 2000, range(50, 100_001)
_BYTES_A_TOKEN = 4
_PROVENANCE_CACHE_BYTES = 32 * 2**20
_NO_PROVENANCE = Provenance()


class ContextHandlers:
    def __init__(self, router: Router, transcripts: TranscriptCache, encoder: Encoder) -> None:
        self._router = router
        self._transcripts = transcripts
        self._encoder = encoder
        self._provenances: TTLCache[tuple[str, str], Provenance] = TTLCache(
            _PROVENANCE_CACHE_BYTES,
            IDLE_SECONDS,
            getsizeof=lambda each: min(each.ByteSize() + 500, _PROVENANCE_CACHE_BYTES),
        )

    async def BuildContext(self, request: BuildContextRequest, call: Call) -> BuildContextResponse:
        _check(request)
        within, credentials = period(request), acting_for(call.principal.uid)
        actor, query = await asyncio.gather(self._describe(request, credentials), self._query(request.query))
        question = Question(request.actor_id, query, (request.max_tokens or _DEFAULT_TOKENS) * _BYTES_A_TOKEN)
        recalled, provenance = await self._recall_facts(request, question, credentials)

        def put_together(view: View) -> BuildContextResponse:
            transcript = view.transcript
            allowed = transcript.present & within.holds(transcript)
            if actor and (session := actor.described).session_uid:
                first_seen = request.hidden_items
                if request.HasField("visible_items"):
                    first_seen = session.item_count - request.visible_items
                allowed &= ~seen_by_agent(transcript, session.session_uid, first_seen)
            response = build(question, transcript, allowed, view.verdicts(provenance), recalled)
            response.pending_items = view.pending_items
            return response

        return await (self._transcripts.read(actor, put_together) if actor else asyncio.to_thread(put_together, View()))

    async def _describe(self, request: BuildContextRequest, credentials: Credentials) -> Actor | None:
        if not request.session_store:
            return None
        store = names.qualify(request.session_store, names.SESSION_STORES)
        return await self._transcripts.describe(store, request.actor_id, request.session_id, credentials)

    async def _query(self, message: str) -> Query | None:
        return await self._encoder.query(text) if (text := _ends(message).strip()) else None

    async def _recall_facts(
        self, request: BuildContextRequest, question: Question, credentials: Credentials
    ) -> tuple[RecallFactsResponse, Provenance]:
        if not request.memory_store:
            return RecallFactsResponse(), _NO_PROVENANCE
        key = names.qualify(request.memory_store, names.MEMORY_STORES), request.actor_id
        known = self._provenances.get(key, _NO_PROVENANCE)
        wanted = RecallFactsRequest(
            store=key[0],
            actor_id=request.actor_id,
            shared_actor_ids=request.shared_actor_ids,
            room=question.room,
            start_time=request.start_time if request.HasField("start_time") else None,
            end_time=request.end_time if request.HasField("end_time") else None,
            known_stamp=known.stamp if request.session_store else None,
        )
        if query := question.query:
            wanted.query, wanted.meaning_weight = query.text, query.meaning_weight
            if query.vector is not None:
                wanted.query_vector = query.vector.astype("<f4").tobytes()
                wanted.embedder = await self._encoder.model_name()
        recalled = await self._router.call(wanted, RecallFactsResponse, credentials)
        if recalled.HasField("provenance"):
            # A copy, since a part of a message keeps the whole of it in memory.
            known = self._provenances[key] = Provenance.FromString(recalled.provenance.SerializeToString())
        return recalled, known


def _check(request: BuildContextRequest) -> None:
    if not (request.memory_store or request.session_store):
        raise InvalidArgument("Give memory_store, session_store or both.")
    if request.max_tokens and request.max_tokens not in _TOKENS:
        raise InvalidArgument(f"max_tokens must be from {_TOKENS[0]} to {_TOKENS[-1]:,}.")
    if request.visible_items < 0 or request.hidden_items < 0:
        raise InvalidArgument("visible_items and hidden_items must not be negative.")
    if request.HasField("visible_items") and request.HasField("hidden_items"):
        raise InvalidArgument("Give visible_items or hidden_items, not both.")
    if "" in request.shared_actor_ids:
        raise InvalidArgument("shared_actor_ids must not hold an empty id.")


def _ends(query: str) -> str:
    """A long message has its question before or after what was pasted."""
    half = MAX_QUERY_CHARS // 2 - 1
    return query if len(query) <= MAX_QUERY_CHARS else f"{query[:half]} {query[-half:]}"
