"""`afterturn run`."""

from typing import TYPE_CHECKING, Annotated

import typer

from afterturn.cli import output, run_reports
from afterturn.cli.connection import connect
from afterturn.cli.options import Json, Limit, Pipeline
from afterturn.errors import InvalidArgument, NotFound

if TYPE_CHECKING:
    from afterturn.client import BlockingClient, types

app = typer.Typer(help="A pipeline's runs: look at, apply, undo or cancel one.", no_args_is_help=True)

Run = Annotated[str | None, typer.Argument(help="The run's number. Default: the latest.")]
Wait = Annotated[bool, typer.Option(help="Wait for the end, and show the changes.")]


@app.command("list")
def list_runs(pipeline: Pipeline, limit: Limit = 20, as_json: Json = False) -> None:
    """List a pipeline's runs, newest first."""
    client = connect()
    output.table(
        client.list_runs(find_pipeline(client, pipeline).name, limit=limit),
        as_json,
        lambda run: {
            "run": output.short_id(run.name),
            "state": run_reports.state_of(run),
            "started": run.create_time,
            "actors": run.stats.actors_total,
            "entries": f"+{run.stats.entries_added} ~{run.stats.entries_updated} -{run.stats.entries_deleted}",
            "error": output.shortened(run.error),
        },
        empty="No runs yet.",
    )


@app.command()
def show(
    pipeline: Pipeline,
    run: Run = None,
    wait: Annotated[bool, typer.Option("--wait", help="Wait for the end, and exit with its outcome.")] = False,
    as_json: Json = False,
) -> None:
    """Show a run and every change that it made or proposes."""
    client = connect()
    found = _find_run(client, pipeline, run)
    found = run_reports.wait_for_end(client, found) if wait else found
    run_reports.report(client, found, as_json, actors_shown=None)
    if wait and found.state != "SUCCEEDED":
        raise typer.Exit(1)


@app.command()
def apply(pipeline: Pipeline, run: Run = None, wait: Wait = True, as_json: Json = False) -> None:
    """Write what a dry run proposed."""
    client = connect()
    run_reports.follow(client, client.apply_run(_find_run(client, pipeline, run).name), wait, as_json)


@app.command()
def revert(pipeline: Pipeline, run: Run = None, wait: Wait = True, as_json: Json = False) -> None:
    """Undo a run's changes."""
    client = connect()
    run_reports.follow(client, client.revert_run(_find_run(client, pipeline, run).name), wait, as_json)


@app.command()
def cancel(pipeline: Pipeline, run: Run = None, as_json: Json = False) -> None:
    """Stop a run. What it has written stays."""
    client = connect()
    cancelled = client.cancel_run(_find_run(client, pipeline, run).name)
    output.done(cancelled, as_json, f"Cancelled {cancelled.name}.")


def find_pipeline(client: "BlockingClient", reference: str) -> "types.Pipeline":
    if reference.startswith("memory-pipelines/"):
        return client.get_pipeline(reference)
    pipelines = list(client.list_pipelines())
    matches = [pipeline for pipeline in pipelines if output.short_id(pipeline.name) == reference]
    matches = matches or [pipeline for pipeline in pipelines if pipeline.display_name == reference]
    if not matches:
        raise NotFound(f"you have no pipeline {reference}; see `afterturn pipeline list`")
    if len(matches) > 1:
        raise InvalidArgument(f"{len(matches)} pipelines are called {reference}; give the id of one")
    return matches[0]


def _find_run(client: "BlockingClient", pipeline: str, run: str | None) -> "types.Run":
    if "/runs/" in pipeline:
        return client.get_run(pipeline)
    name = find_pipeline(client, pipeline).name
    if run is not None:
        return client.get_run(f"{name}/runs/{run}")
    if latest := next(client.list_runs(name, limit=1), None):
        return latest
    raise NotFound(f"{name} has not run yet")
