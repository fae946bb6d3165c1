"""Conversations and model behaviour that several test files use."""

import asyncio

from tests.support.api import eventually, user
from tests.support.scripted_model import keep_everything

PLACES = 4

TORTOISE = "I keep a tortoise named Zorblat."
PARROT = "I keep a parrot named Quimby."
# Several windows of the shared stack.
LONG_HISTORY = [f"My locker on floor {number} is painted green." for number in range(100, 200)]


def said(texts):
    return [user(text) for text in texts]


async def crowd(api, sessions, count):
    """Actors with one fact each."""
    actors = [f"actor-{number:03}" for number in range(count)]
    await asyncio.gather(*(api.session(sessions, actor, user(f"My badge says {actor}.")) for actor in actors))
    return actors


def counts(run, *names):
    return tuple(int(run["stats"][name]) for name in names)


async def results(api, run, **query):
    return {result["actor_id"]: result for result in await api.every(f"{run}/actors", "actor_results", **query)}


async def start(api, pipeline, **options):
    return (await api("POST", f"{pipeline}/run", options))["name"]


class Gate:
    """A script that holds its answers to prompts with the marker until it is opened."""

    def __init__(self, marker=""):
        self._marker = marker
        self._opened = asyncio.Event()
        self.held = 0
        self.most_held = 0

    async def __call__(self, prompt):
        if self._marker in prompt.text:
            self.held += 1
            self.most_held = max(self.most_held, self.held)
            try:
                await self._opened.wait()
            finally:
                self.held -= 1
        return keep_everything(prompt)

    def open(self):
        self._opened.set()

    async def holds(self, count=1):
        async def reached():
            return self.held == count

        await eventually(reached)
