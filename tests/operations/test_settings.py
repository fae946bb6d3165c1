import pytest

from afterturn.errors import SetupError
from afterturn.server.settings import ServerSettings


@pytest.mark.parametrize("variable", ["AFTERTURN_PORT", "AFTERTURN_CORS_ORIGINS"])
def test_a_bad_value_gives_one_line_that_begins_with_its_name_and_does_not_repeat_it(monkeypatch, variable):
    monkeypatch.setenv(variable, "hunter2")
    with pytest.raises(SetupError, match=rf"\A{variable}\b.*\Z") as refusal:
        ServerSettings.load()
    assert "hunter2" not in str(refusal.value)
