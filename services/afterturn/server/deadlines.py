"""`asyncio.timeout` for what every request does. All share one timer, since few deadlines are ever reached."""

import asyncio
import math
from types import TracebackType


class Deadlines:
    def __init__(self) -> None:
        self.pending: dict[_Deadline, float] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._wake_time = math.inf

    def after(self, seconds: float) -> "_Deadline":
        """A `with` block that is cancelled after that time, and then raises TimeoutError."""
        deadline, time = _Deadline(self), asyncio.get_running_loop().time() + seconds
        self.pending[deadline] = time
        if time < self._wake_time:
            self._wake_at(time)
        return deadline

    def _wake_at(self, time: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._wake_time = asyncio.get_running_loop().call_at(time, self._expire), time

    def _expire(self) -> None:
        # A timer may fire a little before its time.
        now = max(asyncio.get_running_loop().time(), self._wake_time)
        self._timer, self._wake_time = None, math.inf
        for deadline in [deadline for deadline, time in self.pending.items() if time <= now]:
            del self.pending[deadline]
            deadline.task.cancel()
        if self.pending:
            self._wake_at(min(self.pending.values()))


class _Deadline:
    __slots__ = ("_cancellations", "_deadlines", "task")

    def __init__(self, deadlines: Deadlines) -> None:
        task = asyncio.current_task()
        assert task
        self.task, self._deadlines, self._cancellations = task, deadlines, task.cancelling()

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, _trace: TracebackType | None) -> None:
        expired = self._deadlines.pending.pop(self, None) is None
        # If someone else has cancelled the task too, it stays cancelled.
        if expired and self.task.uncancel() <= self._cancellations and kind is asyncio.CancelledError:
            raise TimeoutError from error
