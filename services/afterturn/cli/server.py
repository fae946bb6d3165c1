"""Commands for running the roles yourself."""

from typing import Annotated

import typer

Host = Annotated[str | None, typer.Option(help="The address to listen on.", show_default="127.0.0.1")]
Port = Annotated[int | None, typer.Option(min=0, max=65535, help="For HTTP; 0 picks one.", show_default="8080")]
GrpcPort = Annotated[int | None, typer.Option(min=0, max=65535, help="For gRPC.", show_default="50051")]


def given(**flags: object) -> dict[str, object]:
    """The flags that take the place of their settings."""
    return {name: value for name, value in flags.items() if value is not None}


def serve(
    roles: Annotated[list[str], typer.Argument(help="Any of: sessions, memory, recall, pipelines, worker, gateway.")],
    host: Host = None,
    port: Port = None,
    grpc_port: GrpcPort = None,
) -> None:
    """Run some roles in this process, against AFTERTURN_DATABASE_URL."""
    import uvloop

    from afterturn.server.serve import serve_until_signal
    from afterturn.server.settings import ServerSettings
    from afterturn.telemetry import logs

    settings = ServerSettings.load(**given(host=host, port=port, grpc_port=grpc_port))
    logs.configure(settings.log_level, settings.log_format)
    uvloop.run(serve_until_signal(roles, settings))


def migrate() -> None:
    """Bring the database in AFTERTURN_DATABASE_URL up to this release."""
    import uvloop

    from afterturn.db import migrations
    from afterturn.server.serve import open_database
    from afterturn.server.settings import ServerSettings
    from afterturn.telemetry import logs

    async def migrate_all() -> None:
        async with open_database(settings) as db:
            for schema in migrations.SCHEMAS:
                await migrations.migrate(db, schema)

    settings = ServerSettings.load()
    logs.configure(settings.log_level, settings.log_format)
    uvloop.run(migrate_all())
