"""How CPU time grows with a text that repeats one piece, in everything that reads users' text.

tests/patterns checks each regular expression. This finds the loops around them, and slow spots in libraries.
"""

import argparse
import asyncio
import io
import json
import time
from datetime import date

from afterturn.distil.builtin.distiller import BuiltinDistiller
from afterturn.distil.voice.reader import own_spans
from afterturn.formats import fact_lines, json_text
from afterturn.search import passages, terms
from afterturn.transcripts import read_item
from afterturn.transcripts.dates import resolve_dates
from afterturn.transcripts.secrets import SecretFilter, holds_secret
from afterturn.transfer import json_values
from tests.support.distilling import Memory, page

# Four times the text costs 4 times as much if time is linear, and 16 times if it is quadratic.
MOST_GROWTH = 9
NOISE_SECONDS = 0.1
PIECES = [
    *'.؟ \n"[a0\u0301',
    "a.",
    "aB",
    ". ",
    "I keep bees. ",
    "She is seven. ",
    "# ",
    "- ",
    "> a\n",
    "```\n",
    "<task-",
    "Today ",
    "password: ",
    "://a:",
    "é sk-a1b2c3d4 ",
]
READERS = {
    "read_item": lambda text: read_item(json.dumps({"type": "user", "message": {"content": f"<task-{text}"}})),
    "safe_sentences": lambda text: SecretFilter().safe_sentences(text),
    "holds_secret": holds_secret,
    "resolve_dates": lambda text: resolve_dates(text, date(2024, 3, 10)),
    "own_spans": own_spans,
    "builtin": lambda text: asyncio.run(Memory().learn(BuiltinDistiller(), page(text))),
    "facts": fact_lines.facts,
    "as_fact": fact_lines.as_fact,
    "json_text": json_text.problem,
    "terms": terms.terms,
    "identifiers": terms.identifiers,
    "spoken_dates": terms.spoken_dates,
    "split_passages": passages.split_passages,
    "import": lambda text: list(json_values.read_document("file", io.StringIO(f"[{json.dumps(text)},{text}"))),
}


def seconds(read, piece, characters):
    text = f"My password is {piece * (characters // len(piece))}!x"
    started = time.process_time()
    read(text)
    return time.process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--characters", type=int, default=100_000)
    size = parser.parse_args().characters
    print(f"| reader | slowest piece | CPU s for {size:,} characters | pieces that grow over {MOST_GROWTH} times |")
    print("|---|---|---|---|")
    for name, read in READERS.items():
        # The first round loads what the reader needs.
        small = [{piece: seconds(read, piece, size // 4) for piece in PIECES} for _ in range(2)][-1]
        costs = {piece: seconds(read, piece, size) for piece in PIECES}
        slow = [piece for piece, cost in costs.items() if cost > max(NOISE_SECONDS, MOST_GROWTH * small[piece])]
        worst = max(costs, key=costs.get)
        print(f"| {name} | {worst!r} | {costs[worst]:.2f} | {f'{slow} MISSED' if slow else 'none'} |", flush=True)


if __name__ == "__main__":
    main()
