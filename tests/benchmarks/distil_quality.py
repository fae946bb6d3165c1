"""What a distiller keeps and skips, through the REST API of a temporary stack.

    python -m tests.benchmarks.distil_quality [DATA] [--model NAME] [--limit N] [--show]

DATA holds locomo/*.json and prefeval/*.json; without it only the project's own sentences are measured.
A model other than builtin needs AFTERTURN_LLM_BASE_URL.
"""

import argparse
import asyncio
import json
import re
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from afterturn import Client
from afterturn.client.types import NewItem
from afterturn.db.embedded import embedded_postgres
from tests.support.stack import running

HELD_OUT = Path(__file__).parents[2] / "services/training/held_out.txt"
FIRST_PERSON = re.compile(r"\b(?:I|me|my|mine|myself|we|us|our)\b", re.IGNORECASE)


@dataclass
class Message:
    text: str
    role: str = "user"
    time: datetime | None = None
    turn: str = ""


@dataclass
class Learnt:
    """One actor's memory."""

    lines: list[str]
    cited_turns: set[str]


@dataclass
class Bench:
    client: Client
    options: argparse.Namespace
    run_cpu_seconds: float = 0
    """Of the last run, in every role but not in Postgres."""
    _pipelines: dict = field(default_factory=dict)
    _turns: dict = field(default_factory=dict)

    async def distil(self, store, actors):
        """Takes each actor's sessions, as lists of messages, and gives what was learnt about each.

        A second call for the same store adds to the same actors.
        """
        if store not in self._pipelines:
            await self.client.create_session_store(store)
            await self.client.create_memory_store(store)
            self._pipelines[store] = await self.client.create_pipeline(store, store, model=self.options.model)
        turns = self._turns
        for actor, sessions in enumerate(actors):
            for messages in sessions:
                session_id = f"s{len(turns)}"
                session = await self.client.create_session(store, session_id, actor_id=str(actor))
                items = [NewItem({"role": each.role, "content": each.text}, event_time=each.time) for each in messages]
                stored = await self.client.append(store, session_id, items)
                for item, message in zip(stored.items, messages, strict=True):
                    turns[session.name, item.item_id] = message.turn
        started = time.process_time()
        run = await self.client.wait_for_run((await self.client.run_pipeline(self._pipelines[store].name)).name)
        self.run_cpu_seconds = time.process_time() - started
        if run.state != "SUCCEEDED":
            print(f"The {store} run ended {run.state}, which lowers its figures: {run.error}", file=sys.stderr)
        return [await self._learnt(store, str(actor), turns) for actor in range(len(actors))]

    async def _learnt(self, store, actor, turns):
        learnt = Learnt([], set())
        async for entry in self.client.list_entries(store, actor_id=actor):
            async for fact in self.client.list_facts(entry.name):
                learnt.lines.append(f"{entry.path}: {fact.text}")
                learnt.cited_turns |= {turns[source.session, source.item_id] for source in fact.sources}
        return learnt

    async def sentences(self, store, title, sentences, *, keep):
        """One actor for each sentence."""
        sentences = sentences[: self.options.limit]
        memories = await self.distil(store, [[[Message(sentence)]] for sentence in sentences])
        kept = sum(bool(memory.lines) for memory in memories)
        count = kept if keep else len(sentences) - kept
        print(f"{title}: {count} of {len(sentences)} {'kept' if keep else 'skipped'} ({count / len(sentences):.1%})")
        self.show(each for each, memory in zip(sentences, memories, strict=True) if bool(memory.lines) != keep)

    async def locomo(self, conversations):
        speakers = [
            (each, each["conversation"][side]) for each in conversations for side in ("speaker_a", "speaker_b")
        ][: self.options.limit]
        actors = [locomo_sessions(*speaker) for speaker in speakers]
        memories = await self.distil("locomo", actors)
        references = [reference_turns(*speaker) for speaker in speakers]
        both = sum(len(memory.cited_turns & turns) for memory, turns in zip(memories, references, strict=True))
        recall, precision = both / sum(map(len, references)), both / max(1, sum(len(m.cited_turns) for m in memories))
        facts = sum(len(memory.lines) for memory in memories)
        print(f"LoCoMo: recall {recall:.3f}, precision {precision:.3f} ({len(speakers)} actors, {facts} facts)")
        said = sum(message.role == "user" for sessions in actors for session in sessions for message in session)
        print(f"LoCoMo: {1000 * self.run_cpu_seconds / said:.1f} ms of CPU for each of the user's messages")
        self.show(line for memory in memories for line in memory.lines)

    def show(self, lines):
        if self.options.show:
            print("".join(f"    {line}\n" for line in lines), end="")


def held_out_sentences():
    _, keep, skip = re.split(r"\[(?:keep|skip)\]", HELD_OUT.read_text("utf-8"))
    return {"keep": keep.strip().splitlines(), "skip": skip.strip().splitlines()}


def locomo_sessions(sample, speaker):
    sessions = []
    for key, turns in sample["conversation"].items():
        if isinstance(turns, list):
            written = sample["conversation"][f"{key}_date_time"]
            said = datetime.strptime(written, "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
            roles = defaultdict(lambda: "assistant", {speaker: "user"})
            sessions.append([Message(turn["text"], roles[turn["speaker"]], said, turn["dia_id"]) for turn in turns])
    return sessions


def reference_turns(sample, speaker):
    """A fact names one turn or several, as a list or in one string."""
    facts = [fact for session in sample["observation"].values() for fact in session.get(speaker, [])]
    return {turn for _, cited in facts for turn in re.findall(r"D\d+:\d+", str(cited))}


def rows(folder):
    if not (files := sorted(folder.glob("*.json"))):
        sys.exit(f"No .json files in {folder}")
    return [row for file in files for row in json.loads(file.read_text("utf-8"))]


async def measure(bench, data):
    held_out = held_out_sentences()
    await bench.sentences("keep", "Own sentences to keep", held_out["keep"], keep=True)
    await bench.sentences("skip", "Own sentences to skip", held_out["skip"], keep=False)
    if data:
        prefeval = rows(data / "prefeval")
        questions = [row["question"] for row in prefeval if not FIRST_PERSON.search(row["question"])]
        await bench.sentences("preferences", "PrefEval preferences", [row["preference"] for row in prefeval], keep=True)
        await bench.sentences("questions", "PrefEval impersonal questions", questions, keep=False)
        await bench.locomo(rows(data / "locomo"))


def command_line(description):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--model", default="builtin")
    parser.add_argument("--limit", type=int, help="actors in each measure, at most")
    parser.add_argument("--show", action="store_true", help="print what was misjudged, and the memory of long chats")
    return parser


@asynccontextmanager
async def temporary_bench(options):
    with tempfile.TemporaryDirectory(prefix="afterturn-eval-") as folder:
        async with (
            embedded_postgres(Path(folder) / "postgres", fsync="off") as postgres,
            running(postgres.url) as stack,
            Client(stack.url, token=stack.token) as client,
        ):
            yield Bench(client, options)


async def main():
    options = command_line(__doc__).parse_args()
    async with temporary_bench(options) as bench:
        await measure(bench, options.data)


if __name__ == "__main__":
    asyncio.run(main())
