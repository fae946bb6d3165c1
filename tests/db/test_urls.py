"""What becomes of a URL before any connection is made."""

import pytest

from afterturn.db import url
from afterturn.errors import SetupError


def test_each_host_gets_a_url_that_insists_on_the_primary():
    for given in ("postgres://u:p%40,w@a:1,[::1]:2/d", "postgres://u@/d?host=a,b&port=1,2"):
        first, second = url.parse(given).urls
        assert "target_session_attrs=read-write" in first
        assert ("u:p%40,w@[::1]:2/d" in second) != ("host=b&port=2" in second)


@pytest.mark.parametrize("demand", ["gssencmode=require", "require_auth=scram-sha-256", "sslcertmode=require"])
def test_a_demand_that_cannot_be_met_is_refused_by_name(demand):
    with pytest.raises(SetupError, match=demand.partition("=")[0]):
        url.parse(f"postgres://u@h/d?{demand}")
