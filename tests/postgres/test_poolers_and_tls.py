"""PgBouncer, which here also stands for the proxy in front of a hosted database: it has TLS and asks for a password."""

import pytest

from afterturn.errors import SetupError, Unavailable
from afterturn.server.serve import open_database
from afterturn.server.settings import ServerSettings
from tests.support.api import user
from tests.support.certificates import loopback_certificates
from tests.support.stack import running


async def connects(url):
    async with open_database(ServerSettings(database_url=url)) as db:
        return await db.fetchval("SHOW idle_in_transaction_session_timeout") == "30s"


async def test_everything_works_through_pgbouncer_with_its_defaults(pgbouncer):
    async with pgbouncer() as url, running(url) as stack:
        sessions, memory = await stack.rest.session_store(), await stack.rest.memory_store()
        await stack.rest.session(sessions, "ana", user("I live in Lisbon."))
        await stack.rest.run(await stack.rest.pipeline(sessions, memory))
        assert "Lisbon" in str(await stack.rest("GET", f"{memory}/entries", actor_id="ana"))


@pytest.mark.parametrize("round_robin", [0, 1])
async def test_transaction_mode_is_refused(pgbouncer, round_robin):
    async with pgbouncer(pool_mode="transaction", server_round_robin=round_robin) as url:
        for _ in range(3):
            with pytest.raises(SetupError, match="transaction mode"):
                await connects(url)


async def test_urls_as_hosted_services_print_them(pgbouncer, open_folder, monkeypatch):
    files = loopback_certificates(open_folder)
    tls = {"client_tls_cert_file": files.cert_file, "client_tls_key_file": files.key_file}
    verifying = ["sslmode=require&channel_binding=require", "sslmode=verify-full", "sslrootcert=system"]
    async with pgbouncer(client_tls_sslmode="require", **tls) as url:
        assert await connects(f"{url}?sslmode=require&connect_timeout=10&keepalives=1&keepalives_idle=30")
        assert await connects(f"{url}?channel_binding=require&sslrootcert={files.ca_file}")
        for parameters in verifying:
            with pytest.raises(SetupError, match="certificate verify failed"):
                await connects(f"{url}?{parameters}")
        monkeypatch.setenv("SSL_CERT_FILE", str(files.ca_file))
        assert [await connects(f"{url}?{parameters}") for parameters in verifying] == [True] * 3


async def test_channel_binding_never_falls_back_to_plain_text(pgbouncer):
    async with pgbouncer() as url:
        with pytest.raises(SetupError, match="channel_binding"):
            await connects(f"{url}?channel_binding=require")


async def test_a_password_file_is_read_at_each_connection(pgbouncer, tmp_path, monkeypatch):
    file = tmp_path / "password"
    file.write_text("first\n")
    monkeypatch.setenv("AFTERTURN_DATABASE_PASSWORD_FILE", str(file))
    async with pgbouncer() as url, open_database(ServerSettings(database_url=url.replace(":first@", "@"))) as db:
        file.write_text("expired")
        await db.spares.close()
        await db.pool.expire_connections()
        with pytest.raises(Unavailable):
            await db.execute("SELECT")
        file.write_text("first")
        assert await db.fetchval("SELECT 1") == 1
