"""Cuts an entry that is still too long into numbered parts."""

from collections.abc import Iterator
from dataclasses import replace

from afterturn.distil.contract import ENTRY_CHARS
from afterturn.distil.drafts import Drafts, EntryDraft, Line


def split_oversized(drafts: Drafts) -> None:
    for draft in drafts.oversized:
        _split(drafts, draft)


def _split(drafts: Drafts, draft: EntryDraft) -> None:
    kept, *overflow = _chunks(draft.lines)
    if not overflow:
        return
    draft.lines = kept
    parts = (
        drafts.open(path, draft.entry.session_id, draft.entry.description)
        for path in drafts.further_parts(draft.entry.path, draft.entry.session_id)
    )
    for chunk in overflow:
        loose = all(line.stands_alone for line in chunk)
        part = next(
            part
            for part in parts
            if not part.lines
            or (loose and part is not draft and _size(part.lines + chunk) + 2 * len(chunk) <= ENTRY_CHARS)
        )
        if part.lines:
            for line in chunk:
                if line.text:
                    part.file(line)
        else:
            part.lines = chunk
            for line in chunk:
                line.draft = part


def _chunks(lines: list[Line]) -> list[list[Line]]:
    """Each holds a fact, and begins with the heading that this fact stood under."""
    chunks: list[list[Line]] = [[]]
    size, heading = 0, None
    for run in _runs(lines):
        if size + _size(run) > ENTRY_CHARS and any(line.text for line in run) and any(line.text for line in chunks[-1]):
            opens_section = any(line.is_heading for line in run)
            chunks.append([replace(heading)] if heading and not opens_section else [])
            size = _size(chunks[-1])
        chunks[-1] += run
        size += _size(run)
        heading = next((line for line in reversed(run) if line.is_heading), heading)
    return chunks


def _runs(lines: list[Line]) -> Iterator[list[Line]]:
    """Lines that belong together, with the headings and blanks before them, unless that fills an entry."""
    run: list[Line] = []
    size = 0
    for line in lines:
        if run and run[-1].text and (not line.follows or size + len(line.raw) > ENTRY_CHARS):
            yield run
            run, size = [], 0
        run.append(line)
        size += len(line.raw)
    yield run


def _size(lines: list[Line]) -> int:
    return sum(len(line.raw) for line in lines)
