"""How much workers do at once, and what they keep."""

from pydantic import Field

from afterturn.environment import Environment


class WorkerSettings(Environment):
    # Both hold across all workers, which must agree on them.
    llm_concurrency: int = Field(default=16, ge=1)
    builtin_concurrency: int = Field(default=8, ge=1)
    # How long a worker may be silent before another takes its jobs.
    job_takeover_seconds: float = Field(default=15, ge=1)
    run_retention_days: float | None = Field(default=None, gt=0, le=36_525)

    @property
    def llm_jobs(self) -> int:
        """More than may call the model, so that some are ready while others read or commit."""
        return self.llm_concurrency + (self.llm_concurrency + 1) // 2
