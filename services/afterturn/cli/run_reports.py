"""Follows a run to its end, and shows what it did."""

import time
from itertools import islice
from typing import TYPE_CHECKING

import typer

from afterturn.cli import diffs, output
from afterturn.cli.facts import print_sources
from afterturn.cli.output import counted
from afterturn.cli.progress import progress_bar

if TYPE_CHECKING:
    from afterturn.client import BlockingClient, types

_POLL_SECONDS = 0.3
_ACTORS_SHOWN = 50
_PHASES = {"APPLY": "Applying", "REVERT": "Reverting"}


def follow(client: "BlockingClient", run: "types.Run", wait: bool, as_json: bool) -> None:
    if not wait:
        output.done(run, as_json, f"Started {run.name}.")
        return
    run = wait_for_end(client, run)
    report(client, run, as_json, _ACTORS_SHOWN)
    if run.state != "SUCCEEDED":
        raise typer.Exit(1)


def wait_for_end(client: "BlockingClient", run: "types.Run") -> "types.Run":
    told: set[str] = set()
    try:
        with progress_bar(_PHASES.get(run.phase, "Distilling")) as update:
            while run.state == "RUNNING":
                stats = run.stats
                finished = stats.actors_succeeded + stats.actors_failed + stats.actors_skipped
                detail = f"{finished:,} of {stats.actors_total:,} actors, {stats.items_read:,} items"
                update(finished, stats.actors_total, detail)
                for notice in set(run.notices) - told:
                    output.remark(notice, "yellow")
                    told.add(notice)
                time.sleep(_POLL_SECONDS)
                run = client.get_run(run.name)
    except KeyboardInterrupt:
        output.remark(f"The run goes on. To stop it: afterturn run cancel {run.name}")
        raise
    return run


def report(client: "BlockingClient", run: "types.Run", as_json: bool, actors_shown: int | None) -> None:
    results = client.list_actor_results(run.name)
    if as_json:
        output.print_json({"run": run, "actor_results": list(results)})
        return
    telling = (result for result in results if _is_telling(result))
    for result in islice(telling, actors_shown):
        _print_result(run, result)
    if next(telling, None):
        output.remark(f"These were the first {actors_shown} actors. To see all: afterturn run show {run.name}")
    _print_summary(run)


def _is_telling(result: "types.ActorResult") -> bool:
    return any((result.changes, result.error, result.more_remain, result.rejected_facts, result.refused_items))


def _print_result(run: "types.Run", result: "types.ActorResult") -> None:
    for change in result.changes if run.phase != "REVERT" else ():
        diffs.print_change(change)
    for fact in result.rejected_facts:
        output.say(f"{result.actor_id}: rejected “{output.shortened(fact.text, 300)}”: {fact.reason}", "yellow")
        print_sources(fact.sources)
    for item in result.refused_items:
        output.say(f"{result.actor_id}: item {item.item_id} of {item.session} was refused: {item.reason}", "yellow")
    if result.error:
        output.say(f"{result.actor_id}: {result.error}", "red")
    elif result.more_remain:
        output.say(f"{result.actor_id} has more new items, which the next run reads.", "dim")


def _print_summary(run: "types.Run") -> None:
    stats = run.stats
    title = f"Run {output.short_id(run.name)} {state_of(run)}"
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
    if stats.items_in_other_languages:
        clauses.append(f"{counted(stats.items_in_other_languages, 'item')} in a language that it cannot read")
    if stats.items_refused:
        clauses.append(f"{counted(stats.items_refused, 'item')} refused by the provider")
    if stats.actors_deferred:
        clauses.append(f"{counted(stats.actors_deferred, 'actor')} left for the next run")
    if stats.facts_rejected:
        clauses.append(f"{counted(stats.facts_rejected, 'fact')} rejected")
    if stats.model_calls:
        clauses.append(f"{stats.input_tokens:,} tokens in and {stats.output_tokens:,} out")
    return "; ".join(clauses) + "."


def _is_preview(run: "types.Run") -> bool:
    return run.dry_run and run.phase not in _PHASES


def state_of(run: "types.Run") -> str:
    phase = "dry run" if _is_preview(run) else run.phase.lower() if run.phase in _PHASES else ""
    if run.phase in _PHASES and run.outcome not in ("", "SUCCEEDED"):
        phase += f" of a {run.outcome.lower()} run"
    return run.state.lower() + (f" ({phase})" if phase else "")
