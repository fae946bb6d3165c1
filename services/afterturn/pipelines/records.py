"""Rows of the pipelines schema as the service and the worker see them."""

from dataclasses import dataclass
from typing import Any, Self

from google.protobuf import json_format

from afterturn.db.database import Row
from afterturn.pipelines import notices
from afterturn.rpc.times import to_timestamp
from afterturn.v1.memory_ledger_pb2 import LedgerRun
from afterturn.v1.pipelines_pb2 import ActorResult, DreamerPolicy, Pipeline, PipelineRun, RefusedItem, RunStats

PIPELINES = "memory-pipelines"

# Each is a field of RunStats and a column of `runs`. Those of work are columns of `run_actors` too, and summed.
WORK_COUNTERS = (
    "sessions_read",
    "items_read",
    "items_unreadable",
    "items_refused",
    "items_in_other_languages",
    "entries_added",
    "entries_updated",
    "entries_deleted",
    "facts_rejected",
    "model_calls",
    "input_tokens",
    "output_tokens",
)
ACTOR_COUNTERS = ("actors_total", "actors_succeeded", "actors_failed", "actors_skipped", "actors_deferred")


@dataclass(frozen=True, slots=True)
class StorePair:
    """Two stores, and the principal as whom they are used. An extraction has no pipeline, so its uid is 0."""

    pipeline_uid: int
    principal_uid: int
    session_store: str
    session_store_uid: int
    memory_store: str
    memory_store_uid: int

    @classmethod
    def of(cls, row: Row, pipeline_uid: int) -> Self:
        columns = ("session_store", "session_store_uid", "memory_store", "memory_store_uid")
        return cls(pipeline_uid, row["creator_uid"], *(row[column] for column in columns))

    def ledger_run(self, name: str, *, from_start: bool = False) -> LedgerRun:
        return LedgerRun(
            store=self.memory_store,
            store_uid=self.memory_store_uid,
            pipeline_uid=self.pipeline_uid,
            name=name,
            from_start=from_start,
        )


@dataclass(frozen=True, slots=True)
class Run:
    id: int
    # Counts the times that it has been RUNNING: 1 while it distils, and one more for each apply or revert.
    round: int
    # Whether this round's actors have been chosen.
    planned: bool
    stores: StorePair
    policy: DreamerPolicy
    trace: dict[str, str]
    resource: PipelineRun

    @classmethod
    def of(cls, row: Row) -> Self:
        policy = policy_from_json(row["policy"])
        resource = PipelineRun(
            name=run_name(row),
            state=row["state"],
            phase=row["phase"],
            error="\n".join(filter(None, (row["first_error"], row["error"]))),
            actor_id=row["only_actor"],
            model_trouble=row["model_trouble"],
            notices=row["notices"],
            model=policy.model,
            trigger=row["trigger"],
            dry_run=row["dry_run"],
            from_start=row["from_start"],
            stats=RunStats(**{name: row[name] for name in WORK_COUNTERS + ACTOR_COUNTERS}),
            create_time=to_timestamp(row["create_time"]),
            end_time=to_timestamp(row["end_time"]),
        )
        if resource.state != PipelineRun.RUNNING:
            never_reached = row["actors_total"] - row["actors_succeeded"] - row["actors_failed"] - row["actors_skipped"]
            resource.stats.actors_skipped += never_reached
            resource.stats.actors_deferred += never_reached
        outcome = row["first_state"] if row["round"] > 1 else row["state"]
        if outcome not in (None, "RUNNING"):
            resource.outcome = PipelineRun.State.Value(outcome)
        resource.notices.extend(notices.current(resource))
        stores = StorePair.of(row, row["pipeline_uid"])
        return cls(row["id"], row["round"], row["planned"], stores, policy, row["trace"], resource)

    @property
    def ledger_run(self) -> LedgerRun:
        return self.stores.ledger_run(self.resource.name, from_start=self.resource.from_start)

    @property
    def tokens_left(self) -> int | None:
        """None where no cap applies."""
        if not self.policy.max_tokens_per_run or self.resource.phase != PipelineRun.DISTIL:
            return None
        stats = self.resource.stats
        return max(0, self.policy.max_tokens_per_run - stats.input_tokens - stats.output_tokens)


def run_name(row: Row) -> str:
    return f"{PIPELINES}/{row['pipeline_id']}/runs/{row['id']}"


def pipeline_from(row: Row, latest_run: PipelineRun | None = None, failed_run: PipelineRun | None = None) -> Pipeline:
    return Pipeline(
        name=f"{PIPELINES}/{row['id']}",
        display_name=row["display_name"],
        session_store=row["session_store"],
        memory_store=row["memory_store"],
        dreamer_policy=policy_from_json(row["policy"]),
        etag=str(row["version"]),
        creator_user_id=row["creator_name"],
        create_time=to_timestamp(row["create_time"]),
        update_time=to_timestamp(row["update_time"]),
        next_run_time=to_timestamp(row["next_run_time"]),
        latest_run=latest_run,
        failed_run=failed_run,
    )


def actor_result_from(row: Row, state: str) -> ActorResult:
    return ActorResult(
        actor_id=row["actor_id"],
        state=ActorResult.State.Value(state),
        error=row["error"],
        more_remain=row["more_remain"],
        refused_items=[RefusedItem(**item) for item in row["refused_items"]],
        stats=RunStats(**{name: row[name] for name in WORK_COUNTERS}),
    )


def refused_items_to_json(result: ActorResult) -> list[dict[str, Any]]:
    return [json_format.MessageToDict(item, preserving_proto_field_name=True) for item in result.refused_items]


def policy_to_json(policy: DreamerPolicy) -> dict[str, Any]:
    return json_format.MessageToDict(policy, preserving_proto_field_name=True)


def policy_from_json(stored: dict[str, Any]) -> DreamerPolicy:
    # During a rolling upgrade, a newer release may have written it.
    return json_format.ParseDict(stored, DreamerPolicy(), ignore_unknown_fields=True)
