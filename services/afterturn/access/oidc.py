"""Checks JWTs against the keys that one OpenID Connect issuer publishes."""

import asyncio
import logging
import math
import ssl
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import aiohttp
import jwt

from afterturn.access.settings import OidcSettings
from afterturn.errors import Unauthenticated, Unavailable

log = logging.getLogger(__name__)

# No HMAC: with it, anyone who can read the public keys could sign.
ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
CLOCK_SKEW_SECONDS = 10
KEYS_MAX_AGE_SECONDS = 300
MIN_SECONDS_BETWEEN_FETCHES = 10
# In seconds since 1970. A datetime cannot hold every number.
_LATEST_EXPIRY = 2**35


class OidcVerifier:
    def __init__(self, issuer: str, settings: OidcSettings, clock: Callable[[], float] = time.monotonic) -> None:
        self._issuer = issuer
        self._settings = settings
        self._clock = clock
        self._tls = ssl.create_default_context()
        if settings.oidc_ca_file:
            self._tls.load_verify_locations(settings.oidc_ca_file)
        self._keys: dict[str | None, jwt.PyJWK] = {}
        self._fetch_time = -math.inf
        self._fetching = asyncio.Lock()

    async def verify(self, token: str) -> tuple[str, datetime]:
        """Whom the token names and when it ends, once its signature, issuer, audience and expiry are checked."""
        try:
            claims = jwt.decode(
                token,
                await self._key(jwt.get_unverified_header(token).get("kid")),
                algorithms=ALGORITHMS,
                issuer=self._issuer,
                audience=self._settings.oidc_audience,
                leeway=CLOCK_SKEW_SECONDS,
                options={"require": ["exp"]},
            )
        except jwt.PyJWTError as error:
            raise Unauthenticated(f"The JWT is not accepted ({type(error).__name__}).") from None
        claim = self._settings.oidc_actor_claim or self._settings.oidc_principal_claim
        if not isinstance(name := claims.get(claim), str) or not name.isprintable():
            raise Unauthenticated(f"The JWT has no text in its `{claim}` claim.")
        if claim == "email" and claims.get("email_verified") is not True:
            raise Unauthenticated("The JWT's email address is not verified.")
        return name, datetime.fromtimestamp(min(int(claims["exp"]), _LATEST_EXPIRY), UTC)

    async def _key(self, key_id: str | None) -> jwt.PyJWK:
        # An unknown key may be a new one, but made-up tokens must not make us flood the issuer.
        max_age = KEYS_MAX_AGE_SECONDS if key_id in self._keys else MIN_SECONDS_BETWEEN_FETCHES
        if key_id not in self._keys or not self._fetching.locked():
            async with self._fetching:
                if self._clock() - self._fetch_time >= max_age:
                    await self._fetch_keys()
        if not self._keys:
            raise Unavailable("The OIDC issuer's keys cannot be fetched. Try again shortly.")
        if key_id not in self._keys:
            raise Unauthenticated("The JWT is not signed with any of the issuer's keys.")
        return self._keys[key_id]

    async def _fetch_keys(self) -> None:
        """Keeps the keys it has when the issuer is out of reach."""

        async def get(url: str) -> Any:
            async with http.get(url, ssl=self._tls, raise_for_status=True) as response:
                return await response.json(content_type=None)

        try:
            token_file = self._settings.oidc_token_file  # Read each time: Kubernetes replaces it.
            headers = {"Authorization": f"Bearer {token_file.read_text().strip()}"} if token_file else {}
            async with aiohttp.ClientSession(headers=headers, timeout=aiohttp.ClientTimeout(total=5)) as http:
                discovery = await get(f"{self._issuer.rstrip('/')}/.well-known/openid-configuration")
                keys = jwt.PyJWKSet((await get(discovery["jwks_uri"]))["keys"]).keys
            self._keys = {key.key_id: key for key in keys if key.public_key_use != "enc"}
        except (aiohttp.ClientError, OSError, ValueError, KeyError, TypeError, jwt.PyJWTError) as error:
            log.warning("cannot fetch the OIDC issuer's keys", extra={"cause": f"{type(error).__name__}: {error}"})
        self._fetch_time = self._clock()
