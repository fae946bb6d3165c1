"""Posts JSON to one route of an OpenAI-compatible endpoint."""

import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from typing import Any
from urllib.request import getproxies, proxy_bypass

import aiohttp
import msgspec
from pydantic import SecretStr
from yarl import URL

from afterturn.providers.problems import Problem, ProviderError, problem_in

_CONNECT_SECONDS = 10


class ProviderClient:
    def __init__(self, base_url: str, route: str, key: SecretStr | None, timeout_seconds: float) -> None:
        base = URL(base_url)
        # Azure shows its URLs with the route already on them.
        self._url = base.with_path(f"{base.path.rstrip('/').removesuffix(route)}{route}").with_query(base.query)
        headers = {"Content-Type": "application/json"}
        if not base.user:
            secret = key.get_secret_value().strip() if key else "none"
            headers["Authorization"] = f"Bearer {secret}"
            if "api-version" in base.query:
                headers["api-key"] = secret
        self._session = aiohttp.ClientSession(
            headers=headers,
            timeout=aiohttp.ClientTimeout(total=timeout_seconds, sock_connect=_CONNECT_SECONDS),
            # Callers limit how many calls are open.
            connector=aiohttp.TCPConnector(limit=0),
            # Looked up once: `trust_env` would do it in a thread for every request.
            proxy=None if proxy_bypass(base.host or "") else getproxies().get(base.scheme),
        )

    async def post(self, request: Mapping[str, Any]) -> Any:
        """The answer's JSON, or its text if it holds none. Raises ProviderError."""
        try:
            async with self._session.post(self._url, data=msgspec.json.encode(request)) as response:
                content = await response.read()
        except aiohttp.ClientSSLError:
            raise ProviderError(Problem.UNREACHABLE, "its TLS or its certificate was not accepted") from None
        except aiohttp.ClientError:
            raise ProviderError(Problem.UNREACHABLE, "no connection") from None
        except TimeoutError:
            raise ProviderError(Problem.TIMEOUT, "no answer in time") from None
        try:
            body = msgspec.json.decode(content)
        except (ValueError, RecursionError):
            body = content.decode(errors="replace")
        if error := problem_in(response.status, body):
            error.retry_after = _seconds_until(response.headers.get("Retry-After", ""))
            raise error
        return body

    async def close(self) -> None:
        await self._session.close()


def _seconds_until(retry_after: str) -> float:
    if retry_after.replace(".", "", 1).isdecimal():
        return float(retry_after)
    date = parsedate_tz(retry_after)
    return max(0, mktime_tz(date) - time.time()) if date else 0
