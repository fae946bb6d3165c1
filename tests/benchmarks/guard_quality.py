"""How many fair paraphrases the guards pass, and how many unsupported facts they stop. The cases are model-labelled.

    python -m tests.benchmarks.guard_quality [--limit N] [--show]

What code leaves in doubt is checked by the model in AFTERTURN_LLM_*, if there is one.
"""

import argparse
import asyncio
import json
import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from afterturn.distil.catalog import BUILTIN
from afterturn.distil.contract import WorkCounts
from afterturn.distil.doubts import Support
from afterturn.distil.model.distiller import ModelDistiller
from afterturn.distil.model.endpoint import Endpoint, ModelSettings
from afterturn.distil.rejections import Rejection
from tests.support.api import assistant
from tests.support.judging import judge

CASES = Path(__file__).with_name("cases")
TARGETS = {True: 0.98, False: 0.90}
TITLES = {True: "Fair paraphrases passed", False: "Unsupported facts stopped"}
DOUBTS_IN_A_WINDOW = 8


@dataclass
class Case:
    row: dict
    is_fair: bool
    by_code: Rejection | Support | None
    confirmed: bool = False

    @property
    def is_right(self):
        return (self.by_code is None or self.confirmed) == self.is_fair


def judged_cases(limit):
    """Shuffled, so that each call to the model holds both kinds."""
    shuffler, cases = random.Random(0), []
    for name, is_fair in (("guards_fair", True), ("guards_unsupported", False)):
        rows = [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text("utf-8").splitlines()]
        for row in shuffler.sample(rows, len(rows))[:limit]:
            said = [assistant(row["asked"]), row["said"]] if row.get("asked") else [row["said"]]
            cases.append(Case(row, is_fair, judge(said, row["fact"], wary=True)))
    return shuffler.sample(cases, len(cases))


async def check(cases, settings):
    doubtful = [case for case in cases if isinstance(case.by_code, Support)]
    async with Endpoint(settings) as endpoint:
        distiller = ModelDistiller(endpoint, settings.llm_model, WorkCounts())
        for start in range(0, len(doubtful), DOUBTS_IN_A_WINDOW):
            batch = doubtful[start : start + DOUBTS_IN_A_WINDOW]
            for case, confirmed in zip(batch, await distiller.check([case.by_code for case in batch]), strict=True):
                case.confirmed = confirmed


def report_code(cases, is_fair):
    counts = Counter(type(case.by_code) for case in cases)
    print(
        f"Code alone, {len(cases)} {'fair' if is_fair else 'unsupported'} facts: "
        f"{counts[type(None)]} passed, {counts[Rejection]} stopped, {counts[Support]} in doubt"
    )


def report_check(cases, is_fair, model):
    right = sum(case.is_right for case in cases)
    share, target = right / len(cases), TARGETS[is_fair]
    missed = "" if share >= target else "  MISSED"
    print(f"{TITLES[is_fair]} with {model}: {right} of {len(cases)} ({share:.1%}), target {target:.0%}{missed}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--limit", type=int, help="cases of each kind, at most")
    parser.add_argument("--show", action="store_true", help="print the misjudged cases")
    options, settings = parser.parse_args(), ModelSettings.load()
    cases = judged_cases(options.limit)
    kinds = {is_fair: [case for case in cases if case.is_fair == is_fair] for is_fair in (True, False)}
    for is_fair, of_kind in kinds.items():
        report_code(of_kind, is_fair)
    has_model = settings.llm_model != BUILTIN
    if has_model:
        asyncio.run(check(cases, settings))
        for is_fair, of_kind in kinds.items():
            report_check(of_kind, is_fair, settings.llm_model)
    for case in cases:
        by_check = isinstance(case.by_code, Support)
        if options.show and not case.is_right and (has_model or not by_check):
            print(f"    {'stopped' if case.is_fair else 'passed'} by {'the check' if by_check else 'code'}:", case.row)


if __name__ == "__main__":
    main()
