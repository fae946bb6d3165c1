"""The shapes of a model's answers, and finding them in what it really sends."""

import re
from collections.abc import Sequence
from typing import Any, Literal, TypeVar, get_args, get_origin

import msgspec

# Made to name a kind, a small model labels the junk that it cannot stop itself from listing.
Lasting = Literal[
    "personal", "preference", "standing_request", "correction", "definition", "convention", "project", "commitment"
]
Passing = Literal["question", "one_off_request", "live_value", "hypothetical", "small_talk", "pasted_output"]
LASTING_KINDS = get_args(Lasting)

_THINKING = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*", re.DOTALL)
_SCALARS = {int: "integer", str: "string", bool: "boolean"}


class Note(msgspec.Struct):
    cites: list[int]
    kind: Literal[Lasting, "temporary", "retraction", Passing]
    text: str
    path: str
    builds_on: list[str] = []
    until: str = ""
    standing: bool = False


class Notes(msgspec.Struct):
    facts: list[Note]


class Pair(msgspec.Struct):
    earlier: int
    later: int
    relation: Literal["same", "refined", "outdated", "withdrawn", "both_true"]


class Filing(msgspec.Struct):
    fact: int
    path: str


class Review(msgspec.Struct):
    pairs: list[Pair]
    moves: list[Filing]


Answer = TypeVar("Answer", bound=msgspec.Struct)


def verdicts_shape(choices: Sequence[tuple[str, str]]) -> type[msgspec.Struct]:
    """A field for each item, named by its number, so that no verdict can be left out or land on another item."""
    fields: list[Any] = [(f"_{number}", Literal[choice]) for number, choice in enumerate(choices, 1)]
    return msgspec.defstruct("Verdicts", fields, rename=lambda name: name.removeprefix("_"))


def answer_format(shape: type[msgspec.Struct]) -> dict[str, Any]:
    schema = _schema(shape)
    return {"type": "json_schema", "json_schema": {"name": shape.__name__.lower(), "strict": True, "schema": schema}}


def parse(text: str, shape: type[Answer]) -> Answer | None:
    """The answer, bare or within thinking, a code fence or prose. Nothing if it is missing, cut off or misshapen."""
    spoken: str = _THINKING.sub("", text)
    fenced = spoken.partition("```")[2].rpartition("```")[0]
    for attempt in (text, *(part[part.find("{") : part.rfind("}") + 1] for part in (fenced, spoken))):
        try:
            return msgspec.json.decode(attempt, type=shape, strict=False)
        except (ValueError, RecursionError):
            continue
    return None


def _schema(shape: Any) -> dict[str, object]:
    """Closed objects and no references: the part of JSON Schema that every provider accepts."""
    if get_origin(shape) is list:
        return {"type": "array", "items": _schema(get_args(shape)[0])}
    if get_origin(shape) is Literal:
        return {"type": "string", "enum": list(get_args(shape))}
    if shape in _SCALARS:
        return {"type": _SCALARS[shape]}
    fields = {field.encode_name: _schema(field.type) for field in msgspec.structs.fields(shape)}
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
