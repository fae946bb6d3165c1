"""The shapes of a model's answers, and finding them in what it really sends."""

import re
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

import msgspec
from openai.types.shared_params import ResponseFormatJSONSchema

# Made to name a kind, a small model labels the junk that it cannot stop itself from listing.
Lasting = Literal["personal", "preference", "standing_request", "correction", "definition", "convention", "project"]
Passing = Literal["question", "one_off_request", "temporary", "hypothetical", "small_talk", "pasted_output"]
LASTING_KINDS = get_args(Lasting)

_THINKING = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*", re.DOTALL)
_FENCED = re.compile(r"```(?:json)?\s*(\{.*\})\s*```", re.DOTALL)


class Note(msgspec.Struct):
    cites: list[int]
    kind: Literal[Lasting, Passing]
    text: str
    path: str


class Notes(msgspec.Struct):
    facts: list[Note]


class Pair(msgspec.Struct):
    earlier: int
    later: int
    relation: Literal["same", "outdated", "both_true"]


class Filing(msgspec.Struct):
    fact: int
    path: str


class Review(msgspec.Struct):
    pairs: list[Pair]
    moves: list[Filing]


Answer = TypeVar("Answer", Notes, Review)


def answer_format(shape: type[Answer]) -> ResponseFormatJSONSchema:
    schema = _schema(shape)
    return {"type": "json_schema", "json_schema": {"name": shape.__name__.lower(), "strict": True, "schema": schema}}


def parse(text: str, shape: type[Answer]) -> Answer | None:
    """The answer, bare or within thinking, a code fence or prose. Nothing if it is missing, cut off or misshapen."""
    spoken: str = _THINKING.sub("", text)
    for attempt in (text, *_FENCED.findall(spoken), spoken[spoken.find("{") : spoken.rfind("}") + 1]):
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
    if shape in (int, str):
        return {"type": "integer" if shape is int else "string"}
    fields = {name: _schema(field) for name, field in get_type_hints(shape).items()}
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
