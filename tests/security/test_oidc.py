import time

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from afterturn.access.oidc import KEYS_MAX_AGE_SECONDS, MIN_SECONDS_BETWEEN_FETCHES, OidcVerifier
from afterturn.errors import SetupError, Unauthenticated, Unavailable
from afterturn.server.settings import ServerSettings
from tests.support.stack import create_database, running


@pytest.fixture(scope="module")
async def stack(postgres, listening_issuer, certificates):
    settings = {"oidc_issuer": listening_issuer.url, "oidc_ca_file": certificates.ca_file}
    async with running(await create_database(postgres), ["gateway", "sessions"], **settings) as trusting:
        await trusting.rest("POST", "principals", {"name": "agent"})
        yield trusting


class Clock:
    now = 0

    def __call__(self):
        return self.now


def verifier(issuer, certificates, clock=time.monotonic, **settings):
    return OidcVerifier(issuer.url, ServerSettings(**{"oidc_ca_file": certificates.ca_file, **settings}), clock)


async def test_a_jwt_acts_as_the_principal_it_names_and_gets_no_token(api, issuer):
    calls = api.using(issuer.token(aud=["other", "afterturn"]))
    assert (await calls("GET", "caller"))["name"] == "agent"
    assert await calls.refusal("GET", "principals") == "403 PERMISSION_DENIED"
    assert await calls.refusal("POST", "caller/tokens:exchange") == "401 UNAUTHENTICATED"


async def test_an_actor_token_ends_with_the_jwt_that_made_it(rest, issuer):
    maker = rest.using(issuer.token(exp=2_000_000_000))
    store = await maker.session_store()
    made = await maker("POST", "actor-tokens", {"actor_id": "ana", "stores": [store], "ttl": "3000000000s"})
    assert made["expire_time"] == "2033-05-18T03:33:20Z"
    assert await rest.using(made["token"])("GET", f"{store}/sessions") == {}


@pytest.mark.parametrize(
    "flaw",
    [
        {"iss": "https://other.example"},
        {"aud": "other"},
        {"aud": None},
        {"exp": 1},
        {"exp": None},
        {"nbf": 2**40},
        {"sub": None},
        {"sub": "unknown"},
        {"sub": "admin"},
        {"sub": "agent\0"},
        {"key": rsa.generate_private_key(65537, 2048)},
        {"algorithm": "ES256"},
        {"algorithm": "ES256", "kid": "RS256"},
        {"algorithm": "none", "kid": "RS256"},
        {"algorithm": "HS256", "kid": "RS256", "key": "k" * 32},
    ],
)
async def test_a_flawed_jwt_is_refused(rest, issuer, flaw):
    token = issuer.token(**flaw)
    refusal = await rest.using(token).refusal("GET", "caller")
    assert refusal == "401 UNAUTHENTICATED" and token not in refusal.message


@pytest.mark.parametrize("token", ["..", "a.b.c", "W10.W10.", "eyJraWQiOltdfQ.e30.", "é.é.é"])
async def test_what_only_looks_like_a_jwt_is_refused(rest, token):
    assert await rest.using(token).refusal("GET", "caller") == "401 UNAUTHENTICATED"


async def test_keys_rotate_without_flooding_the_issuer(issuer, certificates):
    clock = Clock()
    checks = verifier(issuer, certificates, clock)
    assert (await checks.verify(issuer.token()))[0] == "agent"
    issuer.published = ("RS256", "ES256")
    for _ in range(5):
        with pytest.raises(Unauthenticated):
            await checks.verify(issuer.token("ES256"))
    assert issuer.fetches == 1

    clock.now += MIN_SECONDS_BETWEEN_FETCHES
    assert (await checks.verify(issuer.token("ES256")))[0] == "agent"
    issuer.published = ("ES256",)
    clock.now += KEYS_MAX_AGE_SECONDS
    with pytest.raises(Unauthenticated):
        await checks.verify(issuer.token("RS256"))


async def test_known_keys_outlast_an_outage_of_the_issuer(issuer, certificates):
    clock = Clock()
    checks = verifier(issuer, certificates, clock)
    await checks.verify(issuer.token())
    issuer.is_down, clock.now = True, KEYS_MAX_AGE_SECONDS
    assert (await checks.verify(issuer.token()))[0] == "agent"
    with pytest.raises(Unavailable):
        await verifier(issuer, certificates).verify(issuer.token())


async def test_keys_from_an_untrusted_server_are_not_used(issuer, certificates):
    with pytest.raises(Unavailable):
        await verifier(issuer, certificates, oidc_ca_file=None).verify(issuer.token())


async def test_an_email_address_must_be_verified(issuer, certificates):
    checks = verifier(issuer, certificates, oidc_principal_claim="email")
    assert (await checks.verify(issuer.token(email="a@b.example", email_verified=True)))[0] == "a@b.example"
    for verified in (False, None):
        with pytest.raises(Unauthenticated):
            await checks.verify(issuer.token(email="a@b.example", email_verified=verified))


def test_the_issuer_must_use_tls():
    with pytest.raises(SetupError, match="AFTERTURN_OIDC_ISSUER"):
        ServerSettings.load(oidc_issuer="http://issuer.example")
