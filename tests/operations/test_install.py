"""The distribution works away from the checkout."""

import re
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.programs import missing, program
from tests.support.server import ROOT


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def wheel(folder):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    program("git")
    if not (ROOT / ".git").exists():
        missing("This is no git checkout")
    return f"git+{ROOT.as_uri()}"


def install(source, folder):
    """Into a new environment, which borrows this one's libraries but not its view of the source."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    options = ["--no-deps", "--no-build-isolation", "--no-index", "--ignore-installed"]
    run(folder / "bin/python", "-m", "pip", "install", *options, source)
    return str(folder / "bin/referee-server")


@pytest.mark.once
@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_serves(source, tmp_path, new_site):
    site = new_site(command=[install(source(tmp_path), tmp_path / "env")])
    site.serve()
    page = site.http.get("/", follow_redirects=True, headers={"Accept-Language": "es"})
    assert page.status_code == 200
    assets = re.findall(r'"(/static/[^"]+)"', page.text)
    assert {site.http.get(asset).status_code for asset in assets} == {200}
    assert str(ROOT) not in site.python("import scoring, referee; print(scoring, referee)")
    assert "Traceback" not in site.log


def test_every_dependency_is_pinned_without_a_url():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    for name, wanted in (
        ("requirements.txt", project["dependencies"] + extras["s3"]),
        ("requirements-dev.txt", project["dependencies"] + extras["dev"]),
    ):
        lines = [line for line in (ROOT / name).read_text().splitlines() if line[0] != "#"]
        pins = dict(re.fullmatch(r"([\w-]+)==([\w.]+)( ;.*)?", line).group(1, 2) for line in lines)
        for requirement in map(Requirement, wanted):
            pin = pins.get(canonicalize_name(requirement.name))
            assert pin, f"Run `make requirements` to pin {requirement.name}"
            assert pin in requirement.specifier
