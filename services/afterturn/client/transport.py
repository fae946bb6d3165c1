"""Sends requests, repeats them when that is safe, and turns refusals into exceptions."""

import asyncio
import random
from collections.abc import AsyncGenerator
from typing import NamedTuple
from urllib.request import getproxies, proxy_bypass

import aiohttp
import msgspec
from yarl import URL

from afterturn import errors

_FIRST_PAUSE_SECONDS = 0.2
_LONGEST_PAUSE_SECONDS = 30.0
# For answers that carry none of our codes, such as a proxy's.
_BY_HTTP_STATUS: dict[int, type[errors.ApiError]] = {
    400: errors.InvalidArgument,
    401: errors.Unauthenticated,
    403: errors.PermissionDenied,
    413: errors.InvalidArgument,
    429: errors.ResourceExhausted,
    502: errors.DeadlineExceeded,
    503: errors.Unavailable,
    504: errors.DeadlineExceeded,
}


class _Refusal(msgspec.Struct):
    error_code: str
    message: str


class _Pool(NamedTuple):
    http: aiohttp.ClientSession
    keeper: AsyncGenerator[None, None]


class Transport:
    def __init__(self, url: str, token: str, timeout: float, retries: int) -> None:
        self._url = _server_address(url)
        self._proxy = _proxy_for(URL(self._url))
        if not (token.isascii() and token.isprintable()):
            raise errors.SetupError("the token holds a character that an HTTP header cannot carry")
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._timeout = aiohttp.ClientTimeout(total=timeout)
        self._retries = retries
        self._pools: dict[asyncio.AbstractEventLoop, _Pool] = {}

    async def send(
        self, method: str, target: str, body: bytes | None, *, repeatable: bool, retries: int | None = None
    ) -> bytes:
        """The body of the answer. `repeatable` says that the request does no harm if it arrives twice."""
        pool = self._pools.get(asyncio.get_running_loop()) or await self._open_pool()
        url = URL(f"{self._url}/api/2.0/agents/{target}", encoded=True)
        failure: errors.AfterturnError
        may_have_happened = False
        retries = self._retries if retries is None else max(retries, 0)
        for attempt in range(retries + 1):
            pause = _FIRST_PAUSE_SECONDS * 2**attempt
            try:
                # The headers are not the session's own, because aiohttp would show those to a proxy.
                async with pool.http.request(
                    method, url, data=body, headers=self._headers, proxy=self._proxy, allow_redirects=False
                ) as response:
                    answer = await response.read()
            except aiohttp.ClientHttpProxyError as error:
                failure = errors.Unavailable(f"cannot reach {self._url}: HTTPS_PROXY answered HTTP {error.status}")
            except aiohttp.ClientConnectorError as error:
                way = " through HTTPS_PROXY" if self._proxy else ""
                failure = errors.Unavailable(f"cannot reach {self._url}{way}: {error.os_error}")
            except (aiohttp.ClientError, TimeoutError) as error:
                failure = errors.DeadlineExceeded(f"no answer from {self._url} ({type(error).__name__})")
            else:
                if response.status == 200:
                    return answer
                failure = self._refusal(response.status, answer)
                if (asked := response.headers.get("Retry-After", "")).isdecimal():
                    pause = max(pause, int(asked))
            if repeatable and isinstance(failure, errors.DeadlineExceeded):
                may_have_happened = True
            elif not isinstance(failure, errors.Unavailable | errors.ResourceExhausted):
                raise failure
            if attempt < retries:
                await asyncio.sleep(min(pause * random.uniform(1, 1.5), _LONGEST_PAUSE_SECONDS))
        raise errors.DeadlineExceeded(str(failure)) if may_have_happened else failure

    async def close(self) -> None:
        for loop in list(self._pools):
            keeper = self._pools.pop(loop).keeper
            if loop is asyncio.get_running_loop():
                await keeper.aclose()
            elif loop.is_running():
                asyncio.run_coroutine_threadsafe(keeper.aclose(), loop)

    async def _open_pool(self) -> _Pool:
        """Connections belong to one event loop, and frameworks start loops of their own, so each gets a pool."""
        for loop in list(self._pools):
            if loop.is_closed():
                self._pools.pop(loop, None)
        http = aiohttp.ClientSession(timeout=self._timeout, cookie_jar=aiohttp.DummyCookieJar())
        pool = self._pools[asyncio.get_running_loop()] = _Pool(http, _keep_open(http))
        await anext(pool.keeper)
        return pool

    def _refusal(self, status: int, answer: bytes) -> errors.AfterturnError:
        kind = _BY_HTTP_STATUS.get(status, errors.ApiError)
        try:
            refusal = msgspec.json.decode(answer, type=_Refusal)
        except (msgspec.DecodeError, UnicodeDecodeError):
            return kind(f"{self._url} answered HTTP {status}, and not as Afterturn would")
        return errors.BY_ERROR_CODE.get(refusal.error_code, kind)(refusal.message)


async def _keep_open(http: aiohttp.ClientSession) -> AsyncGenerator[None, None]:
    """A generator, because an event loop closes those when it ends or when they are dropped."""
    async with http:
        yield


def _server_address(url: str) -> str:
    try:
        address = URL(url)
    except ValueError:
        address = URL()
    if address.scheme not in ("http", "https") or not address.host or address.user or address.query_string:
        raise errors.SetupError("the server's URL must look like http://HOST:PORT or https://HOST")
    return str(address.with_fragment(None)).rstrip("/")


def _proxy_for(server: URL) -> URL | None:
    """Only for HTTPS, which is tunnelled: a proxy of plain HTTP would read the token."""
    proxy = getproxies().get("https")
    if server.scheme != "https" or not proxy or proxy_bypass(server.authority):
        return None
    try:
        address = URL(proxy if "://" in proxy else f"http://{proxy}")
    except ValueError:
        address = URL()
    if address.scheme not in ("http", "https") or not address.host:
        raise errors.SetupError("HTTPS_PROXY must look like http://HOST:PORT; or name the server in NO_PROXY")
    return address
