import json
import logging

import pytest

from afterturn.telemetry.logs import JsonFormatter, TextFormatter, begin_request


def record_of(error, **extra):
    try:
        raise error from ConnectionRefusedError(111, "Connection refused")
    except Exception as raised:
        return logging.makeLogRecord({"name": "test", "msg": "failed", "exc_info": (None, raised, None), **extra})


def test_an_error_is_logged_with_its_place_and_cause_but_not_its_text():
    line = json.loads(JsonFormatter().format(record_of(KeyError("what the user said"))))
    assert (line["error"], line["stack"][0].endswith("record_of")) == ("KeyError", True)
    assert "Connection refused" in line["error_cause"] and "user said" not in str(line)


@pytest.mark.parametrize("formatter", [JsonFormatter(), TextFormatter()])
def test_a_field_cannot_break_the_line(formatter):
    assert formatter.format(record_of(KeyError(), actor="a\nb\x1b[31m\ud83d")).isprintable()


async def test_a_callers_request_id_is_kept_only_if_it_is_plain():
    assert begin_request("trace-1.a") == "trace-1.a"
    assert len({begin_request(given) for given in (None, "", "a b", "a b", "x" * 65)} - {"a b", "x" * 65, ""}) == 5
