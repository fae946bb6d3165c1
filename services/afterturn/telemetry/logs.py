"""Log lines that carry a request id, and never a token or a conversation's text."""

import itertools
import json
import logging
import re
import secrets
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

request_id: ContextVar[str] = ContextVar("request_id", default="")

_PROCESS = secrets.token_hex(5)
_COUNTER = itertools.count(1)
_PLAIN_ID = re.compile(r"[\w.-]{1,64}", re.ASCII)
_STANDARD_ATTRIBUTES = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message"}
# At lower levels these print prompts, bodies or addresses.
_TALKATIVE_LIBRARIES = (
    "openai",
    "httpx2",
    "httpcore2",
    "httpx",
    "httpcore",
    "mcp",
    "uvicorn",
    "grpc",
    "asyncio",
    "urllib3",
    "filelock",
)


def begin_request(given_id: str | None) -> str:
    """Takes the caller's id if it is plain, so that one id follows a request through every role."""
    current = given_id if given_id and _PLAIN_ID.fullmatch(given_id) else f"{_PROCESS}-{next(_COUNTER):x}"
    request_id.set(current)
    return current


def _describe(record: logging.LogRecord) -> dict[str, Any]:
    line = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname,
        "logger": record.name,
        "message": record.getMessage(),
        **{key: value for key, value in vars(record).items() if key not in _STANDARD_ATTRIBUTES},
    }
    if current := request_id.get():
        line["request_id"] = current
    if record.exc_info and (error := record.exc_info[1]):
        line["error"] = _name(error)
        if error.__cause__:
            line["error_cause"] = _name(error.__cause__)
        frames = traceback.extract_tb(error.__traceback__)
        line["stack"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
    return line


def _name(error: BaseException) -> str:
    """Most exceptions' own text may quote the data that caused them."""
    kind = type(error).__name__
    return f"{kind}: {error}" if isinstance(error, ImportError | OSError) else kind


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_describe(record), default=str)


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = _describe(record)
        head = [line.pop(key) for key in ("time", "level", "logger", "message")]
        return " ".join([*head, *(f"{key}={value!r}" for key, value in line.items())])


def configure(level: str, log_format: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter() if log_format == "json" else TextFormatter())
    logging.basicConfig(level=level, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for library in _TALKATIVE_LIBRARIES:
        logging.getLogger(library).setLevel(logging.WARNING)
