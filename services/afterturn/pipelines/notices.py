"""What a run tells its owner though nothing failed."""

from collections.abc import Iterator

from afterturn.v1.pipelines_pb2 import PipelineRun

INSTRUCTIONS_IGNORED = "The instructions were not applied: the builtin model cannot follow them."
CAP_REACHED = "The run reached max_tokens_per_run. The remaining actors wait for the next run."


def current(run: PipelineRun) -> Iterator[str]:
    """Those that follow from how the run stands now, and so are not stored."""
    if run.model_trouble:
        yield f"The run is waiting for the model, and will ask again. The cause: {run.model_trouble}."
    if refused := run.stats.items_refused:
        yield (
            f"The model's provider would not read {_items(refused)}. The rest was distilled. "
            "See refused_items in the actors' results; a run with from_start tries again."
        )
    if unread := run.stats.items_in_other_languages:
        yield (
            f"The builtin model passed over {_items(unread)} in a language that it cannot read. "
            "To remember such items, give the pipeline a language model and run it with from_start."
        )


def _items(count: int) -> str:
    return f"{count:,} {'item' if count == 1 else 'items'}"
