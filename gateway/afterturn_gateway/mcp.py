"""Serves the memory tools over MCP at `/mcp/memory-stores/{store}?actor_id=A`, through the public RPCs."""

import re
from importlib.metadata import version
from typing import Any
from urllib.parse import parse_qs

from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from afterturn.access.call import Credentials
from afterturn.adapters.tools import TOOLS, recall
from afterturn.errors import ApiError, InvalidArgument, NotFound
from afterturn.server.asgi import Receive, Scope, Send
from afterturn.server.router import Router
from afterturn_gateway.mcp_memory import RoutedMemory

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


async def serve_mcp(router: Router, credentials: Credentials, scope: Scope, receive: Receive, send: Send) -> None:
    """Raises an ApiError, before it has answered or read the body, for a caller who may not read the store."""
    if not (match := _PATH.fullmatch(scope["path"])):
        raise NotFound("MCP is served at /mcp/memory-stores/STORE?actor_id=ACTOR.")
    memory = RoutedMemory(
        router, credentials, match[1], _parameter(scope, "actor_id"), _parameter(scope, "session_store")
    )
    await memory.check_access()
    # Stateless, so a server lives for one request and is bound to its caller and actor.
    manager = StreamableHTTPSessionManager(
        _server(memory), stateless=True, json_response=True, max_request_body_size=_LARGEST_BODY
    )
    async with manager.run():
        await manager.handle_request(scope, receive, send)


def _parameter(scope: Scope, name: str) -> str:
    try:
        (value,) = parse_qs(scope["query_string"].decode(), errors="strict").get(name, [""])
    except ValueError:
        raise InvalidArgument(f"Give {name} once, in UTF-8.") from None
    return str(value)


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
