"""`afterturn run`, and how every command follows a run and reports it."""

import time
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

from afterturn.cli import diffs, output
from afterturn.cli.connection import connect
from afterturn.cli.options import Json, Limit, Pipeline
from afterturn.cli.output import counted
from afterturn.cli.progress import progress_bar
from afterturn.errors import InvalidArgument, NotFound

if TYPE_CHECKING:
    from afterturn.client import BlockingClient, types

app = typer.Typer(help="A pipeline's runs: look at, apply, undo or cancel one.", no_args_is_help=True)

Run = Annotated[str | None, typer.Argument(help="The run's number. Default: the latest.")]
Wait = Annotated[bool, typer.Option(help="Wait for the end, and show the changes.")]

_POLL_SECONDS = 0.3
_ACTORS_SHOWN = 50
_PHASES = {"APPLY": "Applying", "REVERT": "Reverting"}


@app.command("list")
def list_runs(pipeline: Pipeline, limit: Limit = 20, as_json: Json = False) -> None:
    """List a pipeline's runs, newest first."""
    client = connect()
    output.table(
        client.list_runs(find_pipeline(client, pipeline).name, limit=limit),
        as_json,
        lambda run: {
            "run": output.short_id(run.name),
            "state": _state(run),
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
    found = _wait(client, found) if wait else found
    _report(client, found, as_json, actors_shown=None)
    if wait and found.state != "SUCCEEDED":
        raise typer.Exit(1)


@app.command()
def apply(pipeline: Pipeline, run: Run = None, wait: Wait = True, as_json: Json = False) -> None:
    """Write what a dry run proposed."""
    client = connect()
    follow(client, client.apply_run(_find_run(client, pipeline, run).name), wait, as_json)


@app.command()
def revert(pipeline: Pipeline, run: Run = None, wait: Wait = True, as_json: Json = False) -> None:
    """Undo a run's changes."""
    client = connect()
    follow(client, client.revert_run(_find_run(client, pipeline, run).name), wait, as_json)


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


def follow(client: "BlockingClient", run: "types.Run", wait: bool, as_json: bool) -> None:
    if not wait:
        output.done(run, as_json, f"Started {run.name}.")
        return
    run = _wait(client, run)
    _report(client, run, as_json, _ACTORS_SHOWN)
    if run.state != "SUCCEEDED":
        raise typer.Exit(1)


def _wait(client: "BlockingClient", run: "types.Run") -> "types.Run":
    try:
        with progress_bar(_PHASES.get(run.phase, "Distilling")) as update:
            while run.state == "RUNNING":
                stats = run.stats
                finished = stats.actors_succeeded + stats.actors_failed + stats.actors_skipped
                detail = f"{finished:,} of {stats.actors_total:,} actors, {stats.items_read:,} items"
                update(finished, stats.actors_total, detail)
                time.sleep(_POLL_SECONDS)
                run = client.get_run(run.name)
    except KeyboardInterrupt:
        output.remark(f"The run goes on. To stop it: afterturn run cancel {run.name}")
        raise
    return run


def _report(client: "BlockingClient", run: "types.Run", as_json: bool, actors_shown: int | None) -> None:
    results = client.list_actor_results(run.name)
    if as_json:
        output.print_json({"run": run, "actor_results": list(results)})
        return
    telling = (result for result in results if result.changes or result.error or result.more_remain)
    for result in islice(telling, actors_shown):
        _print_result(run, result)
    if next(telling, None):
        output.remark(f"These were the first {actors_shown} actors. To see all: afterturn run show {run.name}")
    _print_summary(run)


def _print_result(run: "types.Run", result: "types.ActorResult") -> None:
    for change in result.changes if run.phase != "REVERT" else ():
        diffs.print_change(change)
    if result.error:
        output.say(f"{result.actor_id}: {result.error}", "red")
    elif result.more_remain:
        output.say(f"{result.actor_id} has more new items, which the next run reads.", "dim")


def _print_summary(run: "types.Run") -> None:
    stats = run.stats
    title = f"Run {output.short_id(run.name)} {_state(run)}"
    if run.phase == "REVERT":
        output.say(f"{title}: undone for {stats.actors_succeeded:,} of {counted(stats.actors_total, 'actor')}.", "bold")
    elif run.state == "SUCCEEDED" and not stats.actors_total:
        output.say(f"{title}: there was nothing new to read.")
    else:
        output.say(f"{title}: {diffs.totals(stats)}.", "bold")
        output.say(_effort(run), "dim")
    for notice in run.notices:
        output.remark(notice, "yellow")
    if run.error:
        output.remark(f"error: {run.error}", "red")
    elif _is_preview(run) and run.state == "SUCCEEDED" and stats.actors_total:
        output.remark(f"Nothing was written. To write this: afterturn run apply {run.name}")


def _effort(run: "types.Run") -> str:
    stats = run.stats
    read = f"{counted(stats.items_read, 'item')} in {counted(stats.sessions_read, 'session')}"
    clauses = [f"Read {read} of {counted(stats.actors_total, 'actor')} with {run.model}"]
    if stats.items_unreadable:
        clauses.append(f"{counted(stats.items_unreadable, 'item')} in no known format")
    if stats.facts_rejected:
        clauses.append(f"{counted(stats.facts_rejected, 'fact')} rejected")
    if stats.model_calls:
        clauses.append(f"{stats.input_tokens:,} tokens in and {stats.output_tokens:,} out")
    return "; ".join(clauses) + "."


def _is_preview(run: "types.Run") -> bool:
    return run.dry_run and run.phase not in _PHASES


def _state(run: "types.Run") -> str:
    phase = "dry run" if _is_preview(run) else run.phase.lower() if run.phase in _PHASES else ""
    return run.state.lower() + (f" ({phase})" if phase else "")
