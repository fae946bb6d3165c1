"""Holds a request that is made as one actor to what its method declares in `actor_access`."""

from collections.abc import Iterator
from typing import Any

from google.protobuf.message import Message

from afterturn.access.call import ActorScope
from afterturn.errors import PermissionDenied
from afterturn.rpc.methods import Method
from afterturn.v1.access_pb2 import WRITE
from afterturn.v1.options_pb2 import actor_access


class ActorRule:
    def __init__(self, method: Method) -> None:
        options: Any = method.descriptor.GetOptions()
        declared = options.Extensions[actor_access]
        self._name = method.descriptor.name
        self._read_only = declared.read_only
        self._stores = [path.split(".") for path in declared.store]
        self._actors = [(path.split("."), False) for path in declared.own_actor]
        self._actors += [(path.split("."), True) for path in declared.readable_actor]

    def confine(self, request: Message, scope: ActorScope) -> None:
        """Also writes the scope's actor wherever the request leaves one out."""
        if not self._stores:
            raise PermissionDenied(f"A token for one actor cannot call {self._name}. Use a principal's token.")
        if not self._read_only and scope.permission < WRITE:
            raise PermissionDenied(f"This token may only read, and {self._name} needs WRITE.")
        for *parents, field in self._stores:
            for holder in _messages_at(request, parents):
                name = getattr(holder, field)
                if name and scope.stores is not None and _store_of(name, field) not in scope.stores:
                    raise PermissionDenied(f"This token is only for {', '.join(sorted(scope.stores))}.")
        for (*parents, field), or_shared in self._actors:
            for holder in _messages_at(request, parents):
                if (named := getattr(holder, field)) == "":
                    setattr(holder, field, scope.actor_id)
                else:
                    for actor_id in [named] if isinstance(named, str) else named:
                        scope.require(actor_id, or_shared=or_shared)


def _messages_at(message: Message, path: list[str]) -> Iterator[Message]:
    if not path:
        yield message
    elif not isinstance(value := getattr(message, path[0]), Message):
        for each in value:
            yield from _messages_at(each, path[1:])
    elif message.HasField(path[0]):
        yield from _messages_at(value, path[1:])


def _store_of(name: str, field: str) -> str:
    """A field such as `memory_store` also takes a bare id."""
    return "/".join(name.split("/", 2)[:2]) if "/" in name else f"{field.replace('_', '-')}s/{name}"
