"""The client for code that is not async."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from functools import wraps
from typing import Concatenate, ParamSpec, Self, TypeVar

from afterturn.client.background import iterate, wait_for
from afterturn.client.client import Client

P = ParamSpec("P")
T = TypeVar("T")


def _waiting(call: Callable[Concatenate[Client, P], Awaitable[T]]) -> Callable[Concatenate["BlockingClient", P], T]:
    @wraps(call)
    def method(self: "BlockingClient", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return wait_for(call(self.async_client, *args, **kwargs))

    return method


def _iterating(
    call: Callable[Concatenate[Client, P], AsyncIterator[T]],
) -> Callable[Concatenate["BlockingClient", P], Iterator[T]]:
    @wraps(call)
    def method(self: "BlockingClient", /, *args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
        return iterate(call(self.async_client, *args, **kwargs))

    return method


class BlockingClient:
    """`Client` without `await`. Threads may share it, and it works where an event loop already runs."""

    def __init__(
        self, url: str | None = None, *, token: str | None = None, timeout: float = 120, retries: int = 4
    ) -> None:
        self.async_client = Client(url, token=token, timeout=timeout, retries=retries)
        self.url = self.async_client.url

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    close = _waiting(Client.close)
    set_up = _waiting(Client.set_up)

    create_session_store = _waiting(Client.create_session_store)
    get_session_store = _waiting(Client.get_session_store)
    list_session_stores = _iterating(Client.list_session_stores)
    update_session_store = _waiting(Client.update_session_store)
    delete_session_store = _waiting(Client.delete_session_store)
    list_session_actors = _iterating(Client.list_session_actors)
    erase_sessions = _waiting(Client.erase_sessions)
    create_session = _waiting(Client.create_session)
    get_session = _waiting(Client.get_session)
    list_sessions = _iterating(Client.list_sessions)
    update_session = _waiting(Client.update_session)
    delete_session = _waiting(Client.delete_session)
    fork_session = _waiting(Client.fork_session)
    append = _waiting(Client.append)
    list_items = _iterating(Client.list_items)
    list_item_pages = _iterating(Client.list_item_pages)
    read_sessions = _waiting(Client.read_sessions)
    last_items = _waiting(Client.last_items)
    list_transcript = _iterating(Client.list_transcript)
    pop = _waiting(Client.pop)
    clear = _waiting(Client.clear)
    extract = _waiting(Client.extract)

    create_memory_store = _waiting(Client.create_memory_store)
    get_memory_store = _waiting(Client.get_memory_store)
    list_memory_stores = _iterating(Client.list_memory_stores)
    update_memory_store = _waiting(Client.update_memory_store)
    delete_memory_store = _waiting(Client.delete_memory_store)
    list_memory_actors = _iterating(Client.list_memory_actors)
    erase_memory = _waiting(Client.erase_memory)
    create_entry = _waiting(Client.create_entry)
    put_entry = _waiting(Client.put_entry)
    get_entry = _waiting(Client.get_entry)
    list_entries = _iterating(Client.list_entries)
    update_entry = _waiting(Client.update_entry)
    delete_entry = _waiting(Client.delete_entry)
    search = _waiting(Client.search)
    list_changes = _iterating(Client.list_changes)
    list_proposals = _iterating(Client.list_proposals)
    get_change = _waiting(Client.get_change)
    revert_change = _waiting(Client.revert_change)

    list_facts = _iterating(Client.list_facts)
    list_actor_facts = _iterating(Client.list_actor_facts)
    create_fact = _waiting(Client.create_fact)
    get_fact = _waiting(Client.get_fact)
    update_fact = _waiting(Client.update_fact)
    delete_fact = _waiting(Client.delete_fact)
    import_facts = _waiting(Client.import_facts)

    context = _waiting(Client.context)
    search_conversations = _waiting(Client.search_conversations)

    create_pipeline = _waiting(Client.create_pipeline)
    get_pipeline = _waiting(Client.get_pipeline)
    list_pipelines = _iterating(Client.list_pipelines)
    update_pipeline = _waiting(Client.update_pipeline)
    delete_pipeline = _waiting(Client.delete_pipeline)
    run_pipeline = _waiting(Client.run_pipeline)
    distil = _waiting(Client.distil)
    get_run = _waiting(Client.get_run)
    wait_for_run = _waiting(Client.wait_for_run)
    list_runs = _iterating(Client.list_runs)
    list_actor_results = _iterating(Client.list_actor_results)
    apply_run = _waiting(Client.apply_run)
    revert_run = _waiting(Client.revert_run)
    cancel_run = _waiting(Client.cancel_run)

    create_principal = _waiting(Client.create_principal)
    get_principal = _waiting(Client.get_principal)
    get_caller = _waiting(Client.get_caller)
    list_principals = _iterating(Client.list_principals)
    delete_principal = _waiting(Client.delete_principal)
    create_token = _waiting(Client.create_token)
    exchange_token = _waiting(Client.exchange_token)
    list_tokens = _iterating(Client.list_tokens)
    delete_token = _waiting(Client.delete_token)
    create_actor_token = _waiting(Client.create_actor_token)
    delete_actor_token = _waiting(Client.delete_actor_token)
    erase_actor = _waiting(Client.erase_actor)
    grant = _waiting(Client.grant)
    revoke = _waiting(Client.revoke)
    list_grants = _iterating(Client.list_grants)
    get_own_grant = _waiting(Client.get_own_grant)
