"""The compose file is valid, and its very commands make a working site."""

import json
import os
import re
import shutil
import subprocess
import sysconfig

import pytest

from tests.operations.classroom import Classroom
from tests.support.programs import free_port, program, wait_for
from tests.support.server import ROOT, Site
from tests.support.services import Postgres, Redis, postgres_program

PARTS = ("web", "worker", "code-worker", "sweeper")


def compose_config(folder, **settings):
    shutil.copy(ROOT / "docker-compose.yml", folder)
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
    command = [program("docker-compose"), "config", "--format", "json"]
    return subprocess.run(command, cwd=folder, env={}, capture_output=True, text=True)


def test_there_is_no_default_password(tmp_path):
    done = compose_config(tmp_path)
    assert done.returncode
    assert "Set POSTGRES_PASSWORD" in done.stderr


def test_services_restart_report_their_health_and_keep_their_data(tmp_path):
    services = json.loads(compose_config(tmp_path, POSTGRES_PASSWORD="x").stdout)["services"]
    del services["migrate"]
    for name, service in services.items():
        assert service["restart"] == "unless-stopped"
        assert service["healthcheck"]["test"]
        assert service["volumes"]
        assert ("security_opt" in service) == (name == "code-worker")
    published = [port for service in services.values() for port in service.get("ports", [])]
    assert [port["host_ip"] for port in published] == ["127.0.0.1"]
    assert re.findall(r"^USER (\w+)", (ROOT / "Dockerfile").read_text(), re.M) == ["referee"]


@pytest.fixture
def postgres():
    with Postgres() as postgres:
        yield postgres


def test_its_commands_run_as_plain_processes(tmp_path, postgres):
    site, redis_port = Site(tmp_path / "site", command=[]), free_port()
    text = compose_config(tmp_path, POSTGRES_PASSWORD=postgres.password).stdout
    # Only the addresses change: Docker would give each service a host of its own.
    for inside, here in {
        "postgres:5432/referee": f"127.0.0.1:{postgres.port}/postgres",
        "redis:6379": f"127.0.0.1:{redis_port}",
        '"5432"': f'"{postgres.port}"',
        '"6379"': f'"{redis_port}"',
        '"8000"': f'"{site.port}"',
        '"0.0.0.0"': '"127.0.0.1"',
        '"/data"': f'"{site.folder}/data"',
    }.items():
        text = text.replace(inside, here)
    services = json.loads(text)["services"]
    folders = [sysconfig.get_path("scripts"), os.path.dirname(postgres_program("pg_isready"))]  # noqa: PTH120
    site.env |= services["web"]["environment"] | {"PATH": ":".join([*folders, site.env["PATH"]])}

    def healthy(name):
        return site.manage(*services[name]["healthcheck"]["test"][1:], check=False).returncode == 0

    with Redis(services["redis"]["command"][1:], redis_port), site.cleanup:
        site.cleanup.callback(site.stop)
        site.manage(*services["migrate"]["command"])
        assert not healthy("worker")
        web, *_ = (site.start(*services[name]["command"]) for name in PARTS)
        site.wait_until_ready(web)
        for name in ("postgres", "redis", "web", "worker", "sweeper"):
            wait_for(lambda: healthy(name))  # noqa: B023
        assert "/link/administrator/" in site.log
        site.command = ["referee-server"]
        classroom = Classroom(site, students=1)
        classroom.score(classroom.students[0])
