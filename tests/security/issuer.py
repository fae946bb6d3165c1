"""An OpenID Connect issuer on loopback."""

import time

import jwt
from aiohttp import web
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from yarl import URL

KEYS = {"RS256": rsa.generate_private_key(65537, 2048), "ES256": ec.generate_private_key(ec.SECP256R1())}


class Issuer:
    """Publishes the keys named in `published`, each under the name of its algorithm."""

    url, published, fetches, is_down = "", ("RS256",), 0, False

    def token(self, algorithm="RS256", key=None, kid=None, **claims):
        claims = {"iss": self.url, "aud": "afterturn", "sub": "agent", "exp": time.time() + 600} | claims
        given = {name: value for name, value in claims.items() if value is not None}
        return jwt.encode(given, key or KEYS.get(algorithm), algorithm, {"kid": kid or algorithm})

    async def discovery(self, _request):
        self.fetches += 1
        endpoints = {f"{name}_endpoint": f"{self.url}/{name}" for name in ("authorization", "token", "registration")}
        supported = {"response_types_supported": ["code"], "code_challenge_methods_supported": ["S256"]}
        document = {"issuer": self.url, "jwks_uri": f"{self.url}/keys", **endpoints, **supported}
        return web.Response(status=503) if self.is_down else web.json_response(document)

    async def register(self, request):
        return web.json_response(await request.json() | {"client_id": "connector"}, status=201)

    async def authorize(self, request):
        """The user `ana` signs in and agrees."""
        raise web.HTTPFound(URL(request.query["redirect_uri"]).update_query(code="ana", state=request.query["state"]))

    async def redeem(self, request):
        token = self.token(sub=(await request.post())["code"])
        return web.json_response({"access_token": token, "token_type": "Bearer", "expires_in": 600})

    def app(self):
        app = web.Application()
        app.add_routes([web.get("/.well-known/openid-configuration", self.discovery), web.get("/keys", self.keys)])
        app.add_routes([web.post("/registration", self.register), web.get("/authorization", self.authorize)])
        app.add_routes([web.post("/token", self.redeem)])
        return app

    async def keys(self, _request):
        keys = [
            jwt.get_algorithm_by_name(name).to_jwk(KEYS[name].public_key(), as_dict=True) | {"kid": name}
            for name in self.published
        ]
        return web.json_response({"keys": keys})
