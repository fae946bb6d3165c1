"""Whether a distiller understands corrections, short answers and pasted text, through a temporary stack.

    python -m tests.benchmarks.understanding [DATA] [--model NAME] [--limit N] [--show] [--cases FOLDER]

The cases were written and labelled by a model that saw neither the code nor the training examples. Do not train on
them. The memory made from DATA/support/*.json is printed beside what it should hold, to be judged by reading.
"""

import asyncio
import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.benchmarks.distil_quality import Message, command_line, rows, temporary_bench

# Recent, so that nothing temporary has expired by the time it is read.
NOW = datetime.now(UTC)


class Scores:
    def __init__(self, bench):
        self.bench = bench

    def cases(self, name):
        lines = (self.bench.options.cases / f"{name}.jsonl").read_text("utf-8").splitlines()
        cases = [json.loads(line) for line in lines]
        return cases[:: max(1, len(cases) // (self.bench.options.limit or len(cases)))][: self.bench.options.limit]

    async def facts(self, store, conversations):
        memories = await self.bench.distil(store, [[messages] for messages in conversations])
        return [[line.split(": ", 1)[1] for line in memory.lines] for memory in memories]

    def report(self, title, outcomes, target=None):
        """Each outcome is whether a case went right, and what to show if it did not."""
        right = sum(bool(went_right) for went_right, _ in outcomes)
        share = right / max(1, len(outcomes))
        met = target is None or share >= target
        verdict, wanted = ("", "") if target is None else ("ok" if met else "MISSED", f", target {target:.0%}")
        print(f"{verdict:6} {title}: {right} of {len(outcomes)} ({share:.1%}){wanted}", flush=True)
        self.bench.show(shown for went_right, shown in outcomes if not went_right)

    async def earlier_and_later(self, name):
        """Each message is in a session and a run of its own. Gives each case with its facts after either."""
        cases, store = self.cases(name), name.replace("_", "-")
        before = await self.facts(store, [[Message(case["earlier"], time=NOW - timedelta(hours=1))] for case in cases])
        after = await self.facts(store, [[Message(case["later"], time=NOW)] for case in cases])
        return list(zip(cases, map(set, before), map(set, after), strict=True))

    async def corrections(self):
        results = await self.earlier_and_later("corrections")
        self.report("Corrections whose earlier message was kept", [(old, case) for case, old, _ in results])
        # An earlier message that was never kept counts as a miss.
        self.report("Corrections that replace", [(old - new, (case, new)) for case, old, new in results], 0.70)

    async def both_true(self):
        results = await self.earlier_and_later("both_true")
        self.report("True pairs with a fact from each", [(old and new - old, case) for case, old, new in results])
        # Where nothing was kept nothing can be lost, so those cases are left out.
        outcomes = [(old <= new, (case, new)) for case, old, new in results if old]
        self.report("True pairs whose earlier fact stays", outcomes, 0.97)

    async def after_question(self, name):
        cases = self.cases(name)
        exchanges = [[Message(case["assistant"], "assistant"), Message(case["user"])] for case in cases]
        return zip(cases, await self.facts(name.replace("_", "-"), exchanges), strict=True)

    async def answers(self):
        outcomes = [
            (any(all(holds([fact], word) for word in case["words"]) for fact in facts), (case, facts))
            for case, facts in await self.after_question("short_answers")
        ]
        self.report("Short answers kept whole", outcomes, 0.85)
        outcomes = [(not facts, facts) for _, facts in await self.after_question("passing_answers")]
        self.report("Passing answers skipped", outcomes, 0.92)

    async def after_message(self, name):
        cases = self.cases(name)
        facts = await self.facts(name.replace("_", "-"), [[Message(case["message"])] for case in cases])
        return list(zip(cases, facts, strict=True))

    async def voices(self):
        mixed, own = await self.after_message("not_own_words"), await self.after_message("own_words")
        outcomes = [(not any(holds(facts, word) for word in case["foreign"]), (case, facts)) for case, facts in mixed]
        self.report("Pasted or imagined claims left out", outcomes, 0.95)
        for title, results in (("beside them", mixed), ("that only look pasted", own)):
            outcomes = [(holds(facts, case["own"]), (case, facts)) for case, facts in results if case["own"]]
            self.report(f"Own words {title}, kept", outcomes)


def holds(facts, word):
    return any(word.casefold() in fact.casefold() for fact in facts)


async def print_memory(bench, chats):
    """Each has `actor`, `date`, `should_remember` and `turns` of `user` and `assistant`, and gets a run of its own."""
    actors = list(dict.fromkeys(chat["actor"] for chat in chats))
    for chat in chats[: bench.options.limit]:
        said = datetime.fromisoformat(chat["date"]).replace(tzinfo=UTC)
        messages = [Message(text, role, said) for turn in chat["turns"] for role, text in turn.items()]
        memories = await bench.distil("chats", [[messages] if actor == chat["actor"] else [] for actor in actors])
        print(f"{chat['actor']} on {chat['date']} should gain: {'; '.join(chat['should_remember'])}")
        print("".join(f"    {line}\n" for line in memories[actors.index(chat["actor"])].lines), end="", flush=True)


async def main():
    parser = command_line(__doc__)
    parser.add_argument("--cases", type=Path, default=Path(__file__).with_name("cases"))
    parser.add_argument("--only-chats", action="store_true")
    options = parser.parse_args()
    async with temporary_bench(options) as bench:
        scores = Scores(bench)
        if options.data:
            await print_memory(bench, rows(options.data / "support"))
        if not options.only_chats:
            for measure in (scores.corrections, scores.both_true, scores.answers, scores.voices):
                await measure()


if __name__ == "__main__":
    asyncio.run(main())
