"""Turns a connection URL as libpq reads it, and as hosted services print it, into what asyncpg understands.

asyncpg sends every parameter that it does not know to the server, which then refuses the connection.
"""

import os
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import certifi

from afterturn.errors import SetupError

MALFORMED = "AFTERTURN_DATABASE_URL is not of the form postgresql://USER:PASSWORD@HOST/DB."

_CONNECT_SECONDS = 5
# With several hosts, a silent one must leave time for the next.
_CONNECT_SECONDS_EACH = 3
# Hints for other drivers. `Database` notices a dead server by its own probe, sooner than keepalives would.
_HINTS = (
    *("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count", "tcp_user_timeout"),
    *("fallback_application_name", "load_balance_hosts", "sslcompression", "sslsni", "pgbouncer", "supa"),
)
# Demands that asyncpg cannot meet, each with the values that demand nothing.
_UNSUPPORTED = {
    "channel_binding": ("disable", "prefer"),
    "gssencmode": ("disable", "prefer"),
    "sslcertmode": ("allow",),
    "requiressl": ("0",),
    "require_auth": (),
    "requirepeer": (),
    "sslcrldir": (),
}


@dataclass(frozen=True, slots=True)
class Servers:
    urls: list[str] = field(repr=False)
    """One for each host, in the order given."""
    connect_seconds: float
    advice: str
    """What to add when no connection can be made."""


def parse(url: str) -> Servers:
    try:
        parts = urlsplit(url)
        options = dict(parse_qsl(parts.query, strict_parsing=True))
        connect_seconds = float(options.pop("connect_timeout", 0))
    except ValueError:
        raise SetupError(MALFORMED) from None
    advice = _settle_tls(options)
    for name in _HINTS:
        options.pop(name, None)
    for name, harmless in _UNSUPPORTED.items():
        if name in options and options.pop(name) not in harmless:
            raise SetupError(
                f"Afterturn cannot honour {name} in AFTERTURN_DATABASE_URL. Remove it, and use sslmode=verify-full."
            )
    options.setdefault("application_name", "afterturn")
    user, at, hosts = parts.netloc.rpartition("@")
    places = [(host, {}) for host in hosts.split(",")] if hosts else _hosts_among(options)
    if len(places) > 1:
        options.setdefault("target_session_attrs", "read-write")
    urls = [
        f"{parts.scheme}://{user}{at}{host}{parts.path}?{urlencode(options | own, quote_via=quote)}"
        for host, own in places
    ]
    default_seconds = _CONNECT_SECONDS_EACH if len(urls) > 1 else _CONNECT_SECONDS
    return Servers(urls, connect_seconds if connect_seconds > 0 else default_seconds, advice)


def _hosts_among(options: dict[str, str]) -> list[tuple[str, dict[str, str]]]:
    hosts, ports = options.get("host", "").split(","), options.get("port", "").split(",")
    if len(hosts) == 1:
        return [("", {})]
    if len(ports) not in (1, len(hosts)):
        raise SetupError("AFTERTURN_DATABASE_URL must give one port, or one for each host.")
    return [("", {"host": host, "port": port}) for host, port in zip(hosts, ports * len(hosts), strict=False)]


def _settle_tls(options: dict[str, str]) -> str:
    advice = ""
    if options.get("channel_binding") == "require":
        # Both keep a machine in the middle from posing as the server, and asyncpg can do only the second.
        del options["channel_binding"]
        options["sslmode"] = "verify-full"
        advice = " Afterturn meets channel_binding=require by verifying the certificate: give its CA as sslrootcert."
    root = options.get("sslrootcert") or os.environ.get("PGSSLROOTCERT")
    if root == "system" or (options.get("sslmode") == "verify-full" and not root and not _has_default_root()):
        # Anyone can get a certificate from a public authority, so the name in it must be checked.
        options |= {"sslmode": "verify-full", "sslrootcert": ssl.get_default_verify_paths().cafile or certifi.where()}
    return advice


def _has_default_root() -> bool:
    try:
        return (Path.home() / ".postgresql/root.crt").exists()
    except (RuntimeError, PermissionError):
        # A container's user may have no home.
        return False
