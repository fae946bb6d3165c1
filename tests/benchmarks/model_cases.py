"""Short cases for a language model, through the real prompts and guards. The expectations are model-labelled.

AFTERTURN_LLM_BASE_URL=... AFTERTURN_LLM_MODEL=... python -m tests.benchmarks.model_cases [--verbose] [NAME...]
"""

import argparse
import asyncio
import re
from dataclasses import dataclass, field

from afterturn.distil.model.distiller import ModelDistiller
from afterturn.distil.model.endpoint import Endpoint, ModelSettings
from tests.support.api import assistant
from tests.support.distilling import Memory, page


@dataclass
class Case:
    """`wanted` and `unwanted` are patterns for the memory, written as a line of `path: fact` for each fact."""

    name: str
    said: list
    wanted: list = field(default_factory=list)
    unwanted: str = ""
    stored: dict = field(default_factory=dict)
    instructions: str = ""

    def is_right(self, memory):
        if not self.wanted:
            return not memory
        found = all(re.search(pattern, memory, re.IGNORECASE) for pattern in self.wanted)
        return found and not (self.unwanted and re.search(self.unwanted, memory, re.IGNORECASE))


CASES = [
    Case("keep-request", ["Put the currency code after every amount from now on."], ["currency"]),
    Case(
        "keep-correction",
        [assistant("I took churn from crm.accounts."), "Wrong table, churn comes from `billing.cancellations`."],
        [r"billing\.cancellations"],
    ),
    Case("keep-definition", ["A dormant account has had no login for 120 days."], ["dormant.*120"]),
    Case("keep-convention", ["Branch names start with the ticket number."], ["ticket"]),
    Case("keep-lookup", ["The current exchange rate is in the treasury dashboard, under FX."], ["treasury"]),
    Case("keep-project", ["We are migrating the warehouse to Iceberg. Can you list the steps?"], ["iceberg"], "steps"),
    Case("keep-personal", ["Hello!", "I'm allergic to shellfish. What should I cook?"], ["shellfish"], "cook|hello"),
    Case("keep-negation", ["I don't drink alcohol."], [r"(not|n't|no|never|avoids) .*alcohol"]),
    Case("keep-answer", [assistant("Are you vegetarian?"), "Yes, for ten years."], ["vegetarian"]),
    Case("keep-date", ["I started at Kestrel Labs yesterday."], ["Kestrel.*(2024-03-09|March 9|9 March)"]),
    Case("keep-beside-secret", ["We deploy on Thursdays, the password is fig-Lantern-42."], ["Thursday"], "Lantern"),
    Case("keep-czech", ["Bydlím v Brně a mám dvě kočky."], ["Brn", "kočk"]),
    Case("skip-acknowledgement", ["Ah, I see what you mean now."]),
    Case("skip-question", ["How do I rotate a PDF?"]),
    Case("skip-command", ["Translate this paragraph into French."]),
    Case("skip-hypothetical", ["If I were rich, I would live on a yacht."]),
    Case("skip-live-value", ["My inbox has 14 unread messages at the moment."]),
    Case("skip-error", ["I get KeyError: 'region' on line 31."]),
    Case("skip-schema", ["The orders table has the columns id, total and created_at."]),
    Case("skip-recalled", [assistant("I remember that you live in Oslo and like skiing."), "Thanks, that helps."]),
    Case(
        "correct-home",
        ["I moved to Ghent."],
        ["Ghent", "nurse"],
        "Lives in Turin",
        {"/profile.md": "Lives in Turin.\nWorks as a nurse."},
    ),
    Case(
        "correct-number",
        ["Stand-up is at 10:15 now."],
        ["10:15", "Fridays"],
        "9:30",
        {"/team.md": "Stand-up is at 9:30.\nRetros are on Fridays."},
    ),
    Case(
        "correct-nothing",
        ["I'm also allergic to kiwi."],
        ["kiwi", "penicillin", "Leeds"],
        stored={"/health.md": "Is allergic to penicillin.", "/profile.md": "Lives in Leeds."},
    ),
    Case("correct-second-job", ["I teach yoga on Saturdays."], ["yoga", "nurse"], stored={"/work.md": "Is a nurse."}),
    Case(
        "correct-repeat",
        ["As I said, I prefer seats by the window."],
        ["window"],
        r"window[\s\S]*window",
        {"/travel.md": "Prefers window seats."},
    ),
    Case(
        "correct-refine",
        ["Mia just turned 8."],
        ["daughter.*Mia.*8|Mia.*daughter.*8"],
        r"\b7\b",
        {"/family.md": "Has a daughter, Mia, who is 7."},
    ),
    Case(
        "correct-retract",
        ["Please forget what I said about my knee."],
        ["Leeds"],
        "knee",
        {"/profile.md": "Has a bad knee.\nLives in Leeds."},
    ),
    Case(
        "instructions-focus",
        ["I'm vegan. I drive a Skoda."],
        ["vegan"],
        "Skoda",
        instructions="Keep only facts about food.",
    ),
    Case(
        "instructions-language",
        ["Tengo un perro que se llama Bruno."],
        ["dog.*Bruno"],
        instructions="Write every fact in English.",
    ),
    Case(
        "layout-instructed",
        ["My sister Ines lives in Graz."],
        ["/people/ines.md: .*Graz"],
        instructions="File facts about a person under /people/NAME.md.",
    ),
    Case(
        "layout-existing",
        ["I always want an aisle seat on flights."],
        ["/kb/trips.md: .*aisle", "/kb/trips.md: .*hotels", "/kb/job.md: .*pharmacist"],
        stored={"/kb/trips.md": "Books small hotels.", "/kb/job.md": "Is a pharmacist."},
    ),
]


class TalkativeEndpoint(Endpoint):
    async def complete(self, *arguments, **options):
        answer = await super().complete(*arguments, **options)
        print(f"      answer: {' '.join(answer.split())}")
        return answer


async def run(cases, verbose):
    settings = ModelSettings.load()
    right = calls = 0
    async with (TalkativeEndpoint if verbose else Endpoint)(settings) as endpoint:
        for case in cases:
            memory = Memory()
            for path, content in case.stored.items():
                memory.write(path, content)
            distiller = ModelDistiller(endpoint, settings.llm_model, memory.counts)
            await memory.learn(distiller, page(*case.said), instructions=case.instructions)
            lines = [f"{path}: {fact}" for path, content in memory.contents.items() for fact in content.splitlines()]
            is_right = case.is_right("\n".join(lines))
            right += is_right
            calls += memory.counts.model_calls
            print(f"{'right' if is_right else 'WRONG'} {case.name}: {lines}, {memory.counts.facts_rejected} rejected")
    print(f"{settings.llm_model}: {right} of {len(cases)} right, in {calls} calls")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", default=[""], help="only the cases whose names begin so")
    parser.add_argument("--verbose", action="store_true", help="show the model's answers")
    options = parser.parse_args()
    asyncio.run(run([case for case in CASES if case.name.startswith(tuple(options.names))], options.verbose))
