"""An entry's content as stored: a line for each fact, and one for each stretch of other text between.

A stored line is never changed, only added and removed. So history holds no copy of an entry: its content at any
change is the lines that had been added, and not yet removed, by then.
"""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence

from msgspec import Struct, structs

from afterturn.formats import fact_lines

_HEADING_CHARS = 100
# Text that is no fact is cut this often, so that an append to it rewrites little.
_BLOCKS_IN_A_STRETCH = 100
_GAP = 1 << 40
_LAST_POSITION = 1 << 61
# A line put between two others takes only this fraction of the room, since more tend to come to the same place.
_STEPS_IN_A_GAP = 256


class Line(Struct, frozen=True, gc=False):
    # As written, without the newline that joins it to the next. A fenced block is one line.
    raw: str
    # Empty unless it is a fact.
    text: str = ""
    heading: str = ""
    fact_id: str | None = None
    position: int = 0


def parse(content: str, name: Callable[[str, int], str | None], heading: str = "") -> list[Line]:
    """`name` takes a text and its line's number, and gives its fact's id, or None if it is to be no fact.

    `heading` is the one above, when the content is only the end of an entry.
    """
    lines: list[Line] = []
    between: list[str] = []
    number = 0
    for block in fact_lines.iter_blocks(content):
        raw = block.raw.removesuffix("\n")
        fact_id = name(block.text, number) if block.text else None
        number += raw.count("\n") + 1
        # Never cut among blanks, all of which an append may remove.
        if between and (fact_id or (block.text and len(between) >= _BLOCKS_IN_A_STRETCH)):
            lines.append(Line("\n".join(between), heading=heading))
            between = []
        if fact_id:
            lines.append(Line(raw, block.text, heading, fact_id))
        else:
            between.append(raw)
            heading = block.heading[:_HEADING_CHARS] or heading
    if content.endswith("\n"):
        between.append("")
    return [*lines, Line("\n".join(between), heading=heading)] if between else lines


def join(lines: Iterable[Line]) -> str:
    return "\n".join(line.raw for line in lines)


def join_after_removal(lines: Sequence[Line], old_content: str) -> str:
    """A line that has become the last must not keep half of its CRLF."""
    return join(lines) if old_content.endswith("\r") else join(lines).removesuffix("\r")


def align(old: Sequence[Hashable], new: Sequence[Hashable]) -> dict[int, int]:
    """The old index of each new element that stayed in order. Not `difflib`, which can take quadratic time."""
    places: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    for index, key in enumerate(old):
        places[key].append(index)
    pairs = [(index, places[key].popleft()) for index, key in enumerate(new) if places.get(key)]
    # The longest run of pairs whose old indexes rise, by patience sorting.
    tops: list[int] = []
    top_pairs: list[int] = []
    previous: list[int] = []
    for number, (_, old_index) in enumerate(pairs):
        pile = bisect_left(tops, old_index)
        previous.append(top_pairs[pile - 1] if pile else -1)
        tops[pile : pile + 1], top_pairs[pile : pile + 1] = [old_index], [number]
    kept, number = {}, top_pairs[-1] if pairs else -1
    while number >= 0:
        kept[pairs[number][0]] = pairs[number][1]
        number = previous[number]
    return dict(reversed(kept.items()))


def positioned(new: Sequence[Line], old: Sequence[Line]) -> list[Line]:
    """The new lines in rising positions. As many as possible are old ones, which need no write."""
    kept = align(_identities(old), _identities(new))
    lines: list[Line] = []
    for index in [*kept, len(new)]:
        above, below = lines[-1].position if lines else None, old[kept[index]].position if index in kept else None
        positions = _positions(above, below, index - len(lines))
        if positions is None:
            return positioned(new, [])
        lines += [
            structs.replace(line, position=at) for line, at in zip(new[len(lines) : index], positions, strict=True)
        ]
        if index in kept:
            lines.append(old[kept[index]])
    return lines


def _identities(lines: Sequence[Line]) -> list[Hashable]:
    """Blank lines all look alike, so each is known by the fact above it."""
    above = [None, *(line.fact_id for line in lines)]
    return [(line.raw, line.heading, line.fact_id or (above[index],)) for index, line in enumerate(lines)]


def _positions(above: int | None, below: int | None, count: int) -> range | None:
    """None if there is no room."""
    if not count:
        return range(0)
    if below is None:
        start, step = (above or 0) + _GAP, _GAP
    elif above is None:
        start, step = below - count * _GAP, _GAP
    else:
        step = (below - above) // max(count + 1, _STEPS_IN_A_GAP) or (below - above) // (count + 1)
        # A position off the grid was itself put between two others, so the next lines will come beside it.
        start = below - count * step if below % _GAP and not above % _GAP else above + step
    return range(start, start + count * step, step) if step and abs(start) < _LAST_POSITION else None
