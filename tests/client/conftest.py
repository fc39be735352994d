from types import SimpleNamespace

import pytest

from referee_client import cli, site
from tests.client.support import Classroom


@pytest.fixture(scope="session")
def _classroom(_shared_site):
    return Classroom.on(_shared_site)


@pytest.fixture
def room(server, _classroom, monkeypatch):
    """The client acts as the student."""
    monkeypatch.setenv("REFEREE_URL", server.url)
    monkeypatch.setenv("REFEREE_TOKEN", _classroom.student.token)
    return _classroom


@pytest.fixture(autouse=True)
def _own_computer(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setattr(site, "PAUSES", (0, 0))


@pytest.fixture
def referee(capsys):
    def referee(*arguments):
        capsys.readouterr()
        code = cli.main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return referee
