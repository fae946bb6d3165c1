"""Serves the memory tools over MCP at `/mcp/memory-stores/{store}?actor_id=A`, through the public RPCs."""

import re
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any
from urllib.parse import parse_qs

from google.protobuf.empty_pb2 import Empty
from google.protobuf.field_mask_pb2 import FieldMask
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from afterturn.access.call import Credentials
from afterturn.adapters.tools import TOOLS, recall
from afterturn.client.types import Entry, SearchResult
from afterturn.errors import ApiError, InvalidArgument, NotFound
from afterturn.server.asgi import Receive, Scope, Send
from afterturn.server.router import Router
from afterturn.v1 import memory_pb2 as pb

_PATH = re.compile(r"/mcp/(memory-stores/[^/]+)/?")
_LARGEST_BODY = 256 * 1024
_VERSION = version("afterturn")
_BY_NAME = {tool.name: tool for tool in TOOLS}
_LISTED = [
    types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.schema,
        annotations=types.ToolAnnotations(
            read_only_hint=tool.function is recall, destructive_hint=tool.name == "forget", open_world_hint=False
        ),
    )
    for tool in TOOLS
]


@dataclass(frozen=True)
class RoutedMemory:
    """One actor's entries, as the caller may see them."""

    router: Router
    credentials: Credentials
    store: str
    actor_id: str

    async def check_access(self) -> None:
        request = pb.ListEntriesRequest(
            parent=self.store, actor_id=self.actor_id, page_size=1, view=pb.MANAGED_MEMORY_ENTRY_VIEW_BASIC
        )
        await self.router.call(request, pb.ListEntriesResponse, self.credentials)

    async def search(self, query: str, limit: int) -> list[SearchResult]:
        request = pb.SearchEntriesRequest(parent=self.store, actor_id=self.actor_id, query=query, page_size=limit)
        found = await self.router.call(request, pb.SearchEntriesResponse, self.credentials)
        return [SearchResult(_entry(hit.managed_memory_entry), hit.score, hit.fact) for hit in found.results]

    async def entries_at(self, path: str) -> list[Entry]:
        request = pb.ListEntriesRequest(parent=self.store, actor_id=self.actor_id, path=path, page_size=100)
        found = await self.router.call(request, pb.ListEntriesResponse, self.credentials)
        return [_entry(entry) for entry in found.managed_memory_entries]

    async def add_line(self, path: str, line: str) -> None:
        entry = pb.ManagedMemoryEntry(actor_id=self.actor_id, path=path, content=line)
        request = pb.PutEntryRequest(parent=self.store, entry=entry, append=True)
        await self.router.call(request, pb.ManagedMemoryEntry, self.credentials)

    async def rewrite(self, entry: Entry, content: str) -> None:
        if content:
            changed = pb.ManagedMemoryEntry(name=entry.name, content=content, etag=entry.etag)
            request = pb.UpdateEntryRequest(managed_memory_entry=changed, update_mask=FieldMask(paths=["content"]))
            await self.router.call(request, pb.ManagedMemoryEntry, self.credentials)
        else:
            await self.router.call(pb.DeleteEntryRequest(name=entry.name, etag=entry.etag), Empty, self.credentials)


async def serve_mcp(router: Router, credentials: Credentials, scope: Scope, receive: Receive, send: Send) -> None:
    """Raises an ApiError, before it has answered or read the body, for a caller who may not read the store."""
    if not (match := _PATH.fullmatch(scope["path"])):
        raise NotFound("MCP is served at /mcp/memory-stores/STORE?actor_id=ACTOR.")
    memory = RoutedMemory(router, credentials, match[1], _actor_id(scope))
    await memory.check_access()
    # Stateless, so a server lives for one request and is bound to its caller and actor.
    manager = StreamableHTTPSessionManager(
        _server(memory), stateless=True, json_response=True, max_request_body_size=_LARGEST_BODY
    )
    async with manager.run():
        await manager.handle_request(scope, receive, send)


def _actor_id(scope: Scope) -> str:
    try:
        (actor_id,) = parse_qs(scope["query_string"].decode(), errors="strict").get("actor_id", [""])
    except ValueError:
        raise InvalidArgument("Give actor_id once, in UTF-8.") from None
    return str(actor_id)


def _server(memory: RoutedMemory) -> Server[Any]:
    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=_LISTED)

    async def call_tool(context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        if not (tool := _BY_NAME.get(params.name)):
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool. There are: {', '.join(_BY_NAME)}.")
        try:
            text, failed = await tool.call(memory, params.arguments or {}), False
        except ApiError as error:
            text, failed = str(error), True
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)

    return Server("afterturn", version=_VERSION, on_list_tools=list_tools, on_call_tool=call_tool)


def _entry(entry: pb.ManagedMemoryEntry) -> Entry:
    return Entry(
        name=entry.name, path=entry.path, content=entry.content, description=entry.description, etag=entry.etag
    )
