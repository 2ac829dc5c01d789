"""A queue in which users take turns, and a rate that each user is held to."""

import asyncio
import time
from collections import Counter, OrderedDict, deque
from typing import Generic, TypeVar

Job = TypeVar("Job")

_MOST_USERS = 10_000


class FairQueue(Generic[Job]):
    """No user has more than `most_running` jobs under way, which keeps a worker for the others."""

    def __init__(self, most_running: int) -> None:
        self._most_running = most_running
        self._waiting: dict[int, deque[Job]] = {}
        self._running: Counter[int] = Counter()
        self._changed = asyncio.Event()

    def __len__(self) -> int:
        return sum(map(len, self._waiting.values()))

    def held_by(self, user: int) -> int:
        return len(self._waiting.get(user, ())) + self._running[user]

    def put(self, user: int, job: Job) -> None:
        self._waiting.setdefault(user, deque()).append(job)
        self._changed.set()

    def take(self) -> tuple[int, Job] | None:
        """The next job, if there is one that may start. Call `done` when it ends."""
        ready = (user for user in self._waiting if self._running[user] < self._most_running)
        user = min(ready, key=self._running.__getitem__, default=None)
        if user is None:
            self._changed.clear()
            return None
        job = self._waiting[user].popleft()
        if not self._waiting[user]:
            del self._waiting[user]
        self._running[user] += 1
        return user, job

    def done(self, user: int) -> None:
        self._running -= Counter([user])
        if user in self._waiting:  # To the back, behind those who came in the meantime.
            self._waiting[user] = self._waiting.pop(user)
        self._changed.set()

    async def changed(self) -> None:
        await self._changed.wait()


class Rates:
    """A token bucket for each user, which holds one minute's worth."""

    def __init__(self, per_minute: int) -> None:
        self._interval = 60 / per_minute
        self._full_at: OrderedDict[int, float] = OrderedDict()

    def wait_for(self, user: int) -> float:
        """Count one request and give 0, or give the seconds until one is allowed."""
        now = time.monotonic()
        full_at = max(self._full_at.get(user, now), now) + self._interval
        if full_at - now > 60 + 1e-6:
            return full_at - now - 60
        self._full_at[user] = full_at
        self._full_at.move_to_end(user)
        if len(self._full_at) > _MOST_USERS:
            self._full_at.popitem(last=False)
        return 0
