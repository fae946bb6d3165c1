"""What all the client's calls share: settings, encoding and paging."""

import os
from collections.abc import AsyncIterator, Hashable, Mapping
from datetime import UTC, datetime
from functools import cache
from typing import Any, TypeVar, cast
from urllib.parse import urlencode

import msgspec

from afterturn.client.exact_json import decode_answer
from afterturn.errors import ApiError, InvalidArgument, SetupError

T = TypeVar("T")
Fields = Mapping[str, Any]


class Empty(msgspec.Struct):
    pass


class Calls:
    def __init__(
        self, url: str | None = None, *, token: str | None = None, timeout: float = 120, retries: int = 4
    ) -> None:
        """`url` and `token` default to AFTERTURN_URL and AFTERTURN_TOKEN. `timeout` is in seconds, for each attempt."""
        # aiohttp takes longer to import than the rest of the client together.
        from afterturn.client.transport import Transport

        self.url = _setting(url, "url", "AFTERTURN_URL")
        self._transport = Transport(self.url, _setting(token, "token", "AFTERTURN_TOKEN"), timeout, max(retries, 0))

    async def _call(
        self,
        method: str,
        path: str,
        answer: type[T],
        body: Fields | None = None,
        *,
        query: Fields | None = None,
        repeatable: bool = False,
        retries: int | None = None,
    ) -> T:
        """Fields that are None are left out of the body and the query."""
        try:
            target = f"{path}?{parameters}" if (parameters := urlencode(given(query or {}))) else path
            encoded = None if body is None else msgspec.json.encode(given(body))
        except UnicodeEncodeError:
            raise InvalidArgument("only an item's data may hold half of a surrogate pair") from None
        repeatable = repeatable or method == "GET"
        text = await self._transport.send(method, target, encoded, repeatable=repeatable, retries=retries)
        try:
            return decode_answer(text, answer)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise ApiError(f"{self.url} did not answer as Afterturn would: {error}") from None

    async def _update(self, path: str, answer: type[T], etag: str | None = None, **changes: Any) -> T:
        """Changes the fields that are not None."""
        if not (mask := ",".join(given(changes))):
            raise InvalidArgument(f"nothing to update: give one of {', '.join(changes)}")
        return await self._call("PATCH", path, answer, {**changes, "etag": etag}, query={"update_mask": mask})

    async def _pages(
        self,
        path: str,
        key: str,
        element: type[T],
        limit: int | None,
        query: Fields | None = None,
        page_size: int = 100,
    ) -> AsyncIterator[list[T]]:
        answer, token = page_of(key, cast(Hashable, element)), None
        while limit is None or limit > 0:
            size = page_size if limit is None else min(limit, page_size)
            parameters = {**(query or {}), "page_size": size, "page_token": token}
            page = await self._call("GET", path, answer, query=parameters)
            yield page.elements
            if not (token := page.next_page_token):
                return
            if limit is not None:
                limit -= len(page.elements)

    def _list(
        self, path: str, key: str, element: type[T], limit: int | None, query: Fields | None = None
    ) -> AsyncIterator[T]:
        return flatten(self._pages(path, key, element, limit, query))


async def flatten(pages: AsyncIterator[list[T]]) -> AsyncIterator[T]:
    async for page in pages:
        for element in page:
            yield element


def given(fields: Fields) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def timestamp(time: datetime | None, argument: str) -> str | None:
    if time is not None and time.tzinfo is None:
        raise InvalidArgument(f"{argument} needs a time zone")
    return time.astimezone(UTC).isoformat() if time else None


@cache
def page_of(key: str, element: Any) -> Any:
    """The type of an answer that holds a list under `key`."""
    fields = [("elements", list[element], []), ("next_page_token", str, "")]
    return msgspec.defstruct("Page", fields, rename={"elements": key})


def _setting(value: str | None, argument: str, variable: str) -> str:
    if not (value := (os.environ.get(variable, "") if value is None else value).strip()):
        raise SetupError(f"pass `{argument}` or set {variable}")
    return value
