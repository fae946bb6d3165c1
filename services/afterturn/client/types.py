"""What the client returns. Fields are those of the REST API, and `msgspec.json.encode` turns any of these into JSON."""

from datetime import datetime
from typing import Any, Literal

import msgspec

from afterturn.client.exact_json import decode_value

Permission = Literal["READ", "WRITE"]
PrincipalType = Literal["USER", "SERVICE_PRINCIPAL"]
SessionOrder = Literal["create_time asc", "create_time desc", "last_activity_time asc", "last_activity_time desc"]
Trigger = Literal["MANUAL_ONLY", "SCHEDULED", "ALWAYS_ON"]


class Record(msgspec.Struct, frozen=True):
    """Enums are plain strings here, so that a newer server's values do not break this client."""


class Store(Record, frozen=True, kw_only=True):
    name: str
    description: str = ""
    metadata: dict[str, str] = {}
    creator_user_id: str = ""
    create_time: datetime | None = None
    update_time: datetime | None = None


class SessionStore(Store, frozen=True, kw_only=True):
    session_store_id: str = ""
    searchable: bool = False


class MemoryStore(Store, frozen=True, kw_only=True):
    display_name: str = ""


class Actor(Record, frozen=True, omit_defaults=True):
    """A session store gives the first three figures, a memory store the last two."""

    actor_id: str
    session_count: int = 0
    item_count: int = 0
    last_activity_time: datetime | None = None
    entry_count: int = 0
    update_time: datetime | None = None


class Session(Record, frozen=True):
    name: str
    session_id: str
    actor_id: str
    create_time: datetime
    last_activity_time: datetime
    update_time: datetime | None = None
    parent_session_id: str = ""
    root_session_id: str = ""
    forked_from_session_id: str = ""
    metadata: dict[str, str] = {}
    revision: int = 0
    item_count: int = 0
    time_zone: str = ""
    opening: str = ""


class NewItem(Record, frozen=True, omit_defaults=True):
    """An item to append. It is skipped if the session already holds its `dedupe_key`."""

    data: Any
    dedupe_key: str | None = None
    event_time: datetime | None = None


class ItemHeader(Record, frozen=True, omit_defaults=True):
    item_id: str
    create_time: datetime
    event_time: datetime | None = None
    dedupe_key: str | None = None


class Item(ItemHeader, frozen=True, kw_only=True):
    """`raw` is the item's JSON text exactly as it was appended."""

    raw: msgspec.Raw = msgspec.field(name="data")

    @property
    def data(self) -> Any:
        """The JSON value, decoded anew each time."""
        return decode_value(self.raw)

    def __repr__(self) -> str:
        return f"Item(item_id={self.item_id!r}, data={self.data!r})"


class Appended(Record, frozen=True):
    """`items` leaves out those that were skipped for their `dedupe_key`."""

    revision: int = 0
    items: list[ItemHeader] = msgspec.field(default_factory=list, name="session_items")


class SessionRead(Record, frozen=True):
    """With `items_omitted`, the items were too many or too large for this call: list them."""

    session_id: str
    actor_id: str
    revision: int
    last_activity_time: datetime
    items: list[Item] = msgspec.field(default_factory=list, name="session_items")
    items_omitted: bool = False


class Turn(Record, frozen=True):
    role: str
    text: str = ""
    tool_name: str = ""
    message_id: str = ""


class TranscriptItem(ItemHeader, frozen=True):
    turns: list[Turn] = []
    unreadable: bool = False
    checkpoint: bool = False


class Entry(Record, frozen=True):
    name: str = ""
    actor_id: str = ""
    path: str = ""
    content: str = ""
    description: str = ""
    session_id: str = ""
    source_type: str = ""
    pinned: bool = False
    etag: str = ""
    create_time: datetime | None = None
    update_time: datetime | None = None


class SearchResult(Record, frozen=True):
    entry: Entry = msgspec.field(name="managed_memory_entry")
    score: float = 0.0
    fact: str = ""
    fact_name: str = ""


class Source(Record, frozen=True):
    """Where something was said. `role` is `assistant`, or empty for the user."""

    session: str = ""
    item_id: str = ""
    quote: str = ""
    event_time: datetime | None = None
    role: str = ""


class Fact(Record, frozen=True):
    """`state` is CURRENT, SUPERSEDED or EXPIRED. `standing` is None where Afterturn judges that by the text."""

    text: str
    sources: list[Source] = []
    name: str = ""
    actor_id: str = ""
    entry: str = ""
    path: str = ""
    stated_time: datetime | None = None
    state: str = "CURRENT"
    superseded_by: str = ""
    end_time: datetime | None = None
    expire_time: datetime | None = None
    etag: str = ""
    standing: bool | None = None


class ImportedFacts(Record, frozen=True):
    entry: Entry | None = None
    facts_imported: int = 0


class FactChange(Record, frozen=True):
    fact: str = ""
    action: str = ""
    path: str = ""
    text: str = ""


class EntryChange(Record, frozen=True):
    path: str
    before: Entry | None = None
    after: Entry | None = None


class Change(Record, frozen=True):
    name: str = ""
    actor_id: str = ""
    source_type: str = ""
    run: str = ""
    create_time: datetime | None = None
    entries_added: int = 0
    entries_updated: int = 0
    entries_deleted: int = 0
    entries: list[EntryChange] = []
    paths: list[str] = []
    reverts: str = ""
    reverted: bool = False
    facts: list[FactChange] = []


class ContextPiece(Record, frozen=True):
    """`kind` is FACT, with the fact's name in `fact`, or MESSAGE, with its `role`."""

    kind: str
    text: str
    time: datetime | None = None
    actor_id: str = ""
    sources: list[Source] = []
    fact: str = ""
    role: str = ""
    standing: bool = False


class Context(Record, frozen=True):
    """`text` is ready for a prompt. `pending_items` counts the actor's items that are not fully indexed yet."""

    text: str = ""
    pieces: list[ContextPiece] = []
    pending_items: int = 0


class FoundMessage(Record, frozen=True):
    session: str
    item_id: str
    role: str
    text: str
    event_time: datetime | None = None
    score: float = 0.0


class FoundMessages(Record, frozen=True):
    """`results` are best first, and complete when `pending_items` is 0."""

    results: list[FoundMessage] = []
    pending_items: int = 0


class Extraction(Record, frozen=True):
    name: str = ""
    entries: list[Entry] = []
    refused_items: list["RefusedItem"] = []


class DreamerPolicy(Record, frozen=True):
    model: str = ""
    instructions: str = ""
    trigger: str = "MANUAL_ONLY"
    schedule: str = ""
    session_filter: str = ""
    max_tokens_per_run: int = 0
    time_zone: str = ""
    min_new_items: int = 0
    quiet_period: str = ""
    remember_assistant: bool = False


class Pipeline(Record, frozen=True):
    name: str
    session_store: str
    memory_store: str
    display_name: str = ""
    dreamer_policy: DreamerPolicy = DreamerPolicy()
    etag: str = ""
    creator_user_id: str = ""
    next_run_time: datetime | None = None
    create_time: datetime | None = None
    update_time: datetime | None = None
    latest_run: "Run | None" = None
    failed_run: "Run | None" = None


class RunStats(Record, frozen=True):
    sessions_read: int = 0
    items_read: int = 0
    items_unreadable: int = 0
    entries_added: int = 0
    entries_updated: int = 0
    entries_deleted: int = 0
    facts_rejected: int = 0
    actors_total: int = 0
    actors_succeeded: int = 0
    actors_failed: int = 0
    actors_skipped: int = 0
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    items_refused: int = 0
    items_in_other_languages: int = 0
    actors_deferred: int = 0


class Run(Record, frozen=True):
    name: str
    state: str
    error: str = ""
    model: str = ""
    phase: str = ""
    trigger: str = ""
    dry_run: bool = False
    from_start: bool = False
    notices: list[str] = []
    stats: RunStats = RunStats()
    create_time: datetime | None = None
    end_time: datetime | None = None
    outcome: str = ""
    actor_id: str = ""
    model_trouble: str = ""


class RejectedFact(Record, frozen=True):
    text: str = ""
    reason: str = ""
    sources: list[Source] = []
    stays: bool = False


class Proposal(Record, frozen=True):
    """What a run holds about an actor that is not in their memory."""

    run: str = ""
    changes: list[Change] = []
    rejected_facts: list[RejectedFact] = []


class Erasure(Record, frozen=True):
    """The stores that held something of an actor, and those that the caller may not write."""

    erased_stores: list[str] = []
    unreached_stores: list[str] = []


class RefusedItem(Record, frozen=True):
    session: str = ""
    item_id: str = ""
    reason: str = ""


class ActorResult(Record, frozen=True):
    actor_id: str
    state: str = ""
    error: str = ""
    stats: RunStats = RunStats()
    changes: list[Change] = []
    more_remain: bool = False
    rejected_facts: list[RejectedFact] = []
    refused_items: list[RefusedItem] = []


class Principal(Record, frozen=True):
    name: str
    principal_type: str = ""
    admin: bool = False
    create_time: datetime | None = None


class Token(Record, frozen=True):
    """`token` is the secret, and is set only when it has just been created."""

    name: str
    token: str = ""
    create_time: datetime | None = None
    expire_time: datetime | None = None

    def __repr__(self) -> str:
        return f"Token(name={self.name!r})"


class Grant(Record, frozen=True):
    principal: Principal
    permission: str
