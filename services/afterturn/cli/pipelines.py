"""`afterturn pipeline`."""

import shlex
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from afterturn.cli import options, output, run_reports, runs
from afterturn.cli.connection import connect
from afterturn.cli.options import DryRun, Instructions, Json, Limit, MemoryStore, Pipeline, SessionStore, Yes
from afterturn.errors import NotFound

if TYPE_CHECKING:
    from afterturn.client import types

app = typer.Typer(help="What distils a session store into a memory store.", no_args_is_help=True)

Name = Annotated[str | None, typer.Option(help="A display name, which other commands take in place of the id.")]
Model = Annotated[str | None, typer.Option(help="`builtin`, or a model of the server's endpoint.")]
Trigger = Annotated[Literal["manual-only", "scheduled", "always-on"] | None, typer.Option(help="What starts a run.")]
Schedule = Annotated[str | None, typer.Option(help="A cron expression in UTC. Implies --trigger scheduled.")]
Filter = Annotated[str | None, typer.Option("--filter", help='Read only such sessions: metadata.app = "shop".')]
MaxTokens = Annotated[int | None, typer.Option(min=0, help="Stop a run after this many tokens; 0 for no cap.")]
MinNewItems = Annotated[int | None, typer.Option(min=0, help="always-on: distil an actor with this many. Default: 10.")]
QuietPeriod = Annotated[
    timedelta | None,
    typer.Option(parser=options.duration, metavar="DURATION", help="always-on: or after this silence. Default: 30m."),
]
RememberAssistant = Annotated[bool | None, typer.Option(help="Also keep what the assistant did, decided or promised.")]


@app.command()
def create(
    session_store: SessionStore,
    memory_store: MemoryStore,
    name: Name = None,
    model: Model = None,
    instructions: Instructions = None,
    trigger: Trigger = None,
    schedule: Schedule = None,
    session_filter: Filter = None,
    max_tokens: MaxTokens = None,
    time_zone: options.TimeZone = None,
    min_new_items: MinNewItems = None,
    quiet_period: QuietPeriod = None,
    remember_assistant: RememberAssistant = None,
    as_json: Json = False,
) -> None:
    """Create a pipeline, and its memory store if there is none yet."""
    client = connect()
    settings = _settings(name, model, instructions, trigger, schedule, session_filter, max_tokens)
    settings |= {"time_zone": time_zone, "min_new_items": min_new_items, "quiet_period": quiet_period}
    client.get_session_store(session_store)
    try:
        client.get_memory_store(memory_store)
    except NotFound:
        output.remark(f"{client.create_memory_store(memory_store).name}: created")
    created = client.create_pipeline(session_store, memory_store, **settings, remember_assistant=remember_assistant)
    output.done(created, as_json, f"Created {created.name}.")
    output.remark(f"Run it with: afterturn pipeline run {shlex.quote(name or output.short_id(created.name))}")


@app.command()
def update(
    pipeline: Pipeline,
    name: Name = None,
    model: Model = None,
    instructions: Instructions = None,
    trigger: Trigger = None,
    schedule: Schedule = None,
    session_filter: Filter = None,
    max_tokens: MaxTokens = None,
    time_zone: options.TimeZone = None,
    min_new_items: MinNewItems = None,
    quiet_period: QuietPeriod = None,
    remember_assistant: RememberAssistant = None,
    as_json: Json = False,
) -> None:
    """Change the settings that are given, from the next run on. An empty value clears one."""
    client = connect()
    settings = _settings(name, model, instructions, trigger, schedule, session_filter, max_tokens)
    settings |= {"time_zone": time_zone, "min_new_items": min_new_items, "quiet_period": quiet_period}
    updated = client.update_pipeline(
        runs.find_pipeline(client, pipeline).name, **settings, remember_assistant=remember_assistant
    )
    output.done(updated, as_json, f"Updated {updated.name}.")


def _settings(
    name: str | None,
    model: str | None,
    instructions: str | None,
    trigger: str | None,
    schedule: str | None,
    session_filter: str | None,
    max_tokens: int | None,
) -> dict[str, Any]:
    trigger = trigger or ("scheduled" if schedule else None)
    return {
        "display_name": name,
        "model": model,
        "instructions": instructions and options.text_or_input(instructions),
        "trigger": trigger and trigger.upper().replace("-", "_"),
        "schedule": schedule,
        "session_filter": session_filter,
        "max_tokens_per_run": max_tokens,
    }


@app.command("list")
def list_pipelines(limit: Limit = None, as_json: Json = False) -> None:
    """List your pipelines."""
    empty = "No pipelines. Make one with: afterturn pipeline create SESSION_STORE MEMORY_STORE"
    output.table(connect().list_pipelines(limit=limit), as_json, _fields, empty=empty)


@app.command()
def show(pipeline: Pipeline, as_json: Json = False) -> None:
    """Show a pipeline's settings."""
    found = runs.find_pipeline(connect(), pipeline)
    policy = found.dreamer_policy
    settings = {
        "schedule": policy.schedule,
        "next run": found.next_run_time,
        "model": policy.model or "the server's default",
        "filter": policy.session_filter,
        "max tokens": policy.max_tokens_per_run or None,
        "time zone": policy.time_zone,
        "min new items": policy.min_new_items or None,
        "quiet period": policy.quiet_period,
        "remember assistant": policy.remember_assistant,
        "instructions": policy.instructions,
    }
    output.details(found, as_json, _fields(found) | settings)


def _fields(pipeline: "types.Pipeline") -> dict[str, object]:
    return {
        "id": output.short_id(pipeline.name),
        "name": pipeline.display_name,
        "reads": output.short_id(pipeline.session_store),
        "writes": output.short_id(pipeline.memory_store),
        "trigger": pipeline.dreamer_policy.trigger.lower().replace("_", "-"),
    }


@app.command()
def run(
    pipeline: Pipeline,
    actors: Annotated[list[str] | None, typer.Option("--actor", "-a", help="Only this actor. Repeatable.")] = None,
    from_start: Annotated[bool, typer.Option("--from-start", help="Read again what earlier runs have read.")] = False,
    dry_run: DryRun = False,
    wait: runs.Wait = True,
    as_json: Json = False,
) -> None:
    """Run a pipeline, and show what it changed."""
    client = connect()
    name = runs.find_pipeline(client, pipeline).name
    started = client.run_pipeline(name, actor_ids=actors or None, from_start=from_start, dry_run=dry_run)
    run_reports.follow(client, started, wait, as_json)


@app.command()
def distil(pipeline: Pipeline, actor: options.Actor, wait: runs.Wait = True, as_json: Json = False) -> None:
    """Distil what one actor has newly said, now, whatever else is running."""
    client = connect()
    started = client.distil(runs.find_pipeline(client, pipeline).name, actor_id=actor)
    run_reports.follow(client, started, wait, as_json)


@app.command()
def delete(pipeline: Pipeline, yes: Yes = False, as_json: Json = False) -> None:
    """Delete a pipeline and its checkpoints. The memory that it wrote stays."""
    client = connect()
    name = runs.find_pipeline(client, pipeline).name
    options.confirm(yes, f"Delete {name} and its checkpoints?")
    client.delete_pipeline(name)
    output.done({}, as_json, f"Deleted {name}.")
