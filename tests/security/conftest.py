import pytest

from tests.support.certificates import loopback_certificates


@pytest.fixture(scope="session")
def certificates(tmp_path_factory):
    return loopback_certificates(tmp_path_factory.mktemp("tls"))
