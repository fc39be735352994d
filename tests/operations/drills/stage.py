"""A site with servers of its own, that a drill is free to break."""

import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

from tests.operations.classroom import Classroom
from tests.support.programs import wait_for
from tests.support.server import Site
from tests.support.services import Postgres, Redis

LAUNCHER = (sys.executable, str(Path(__file__).with_name("launcher.py")))
DISK_MB = 512


@contextmanager
def small_disk(folder):
    """A file system that can be filled, mounted in a namespace of its own; else a plain folder."""
    folder.mkdir(parents=True)
    if not shutil.which("unshare"):
        yield folder, False
        return
    script = f'mount -t tmpfs -o size={DISK_MB}m disk "$0" && echo mounted && read -r end'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if holder.stdout.readline():
            yield Path(f"/proc/{holder.pid}/root{folder}"), True
        else:
            yield folder, False


class Stage:
    """Embedded, it is one `serve`. On PostgreSQL and Redis, its parts run apart."""

    def __init__(self, site, disk, postgres=None, redis=None):
        self.site, self.postgres, self.redis = site, postgres, redis
        self.disk, self.disk_is_small = disk
        self.link_store_to(self.disk)
        port = ("--port", str(site.port))
        parts = [("web", *port), ("worker",), ("sweeper",)] if postgres else [("serve", *port)]
        self.parts = dict.fromkeys(parts)
        self.uploads = []
        self.classroom = None

    def link_store_to(self, target):
        link = self.site.folder / "data" / "next"
        link.parent.mkdir(exist_ok=True)
        link.symlink_to(target)
        link.rename(link.with_name("files"))

    def revive(self):
        """Start the commands that are not running, as Docker or systemd would."""
        for part, process in self.parts.items():
            if process is None or process.poll() is not None:
                self.parts[part] = self.site.start(*part)
        self.site.wait_until_ready(next(iter(self.parts.values())))

    def kill(self, *titles):
        """SIGKILL those of the site's processes whose command line has one of these in it."""

        def matching():
            with suppress(psutil.NoSuchProcess):
                lines = {process: " ".join(process.cmdline()) for process in self.site.family()}
                return [one for one, line in lines.items() if any(t in line for t in titles)]

        victims = wait_for(matching, 10)
        for process in victims:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        for process in self.parts.values():
            if process.pid in [victim.pid for victim in victims]:
                process.wait()


@contextmanager
def stage(folder, stack, *, students, rows, short):
    settings = {"DATABASE_URL": "", "REDIS_URL": "", "REFEREE_SCORING_WORKERS": "2"}
    if short:
        settings["DRILL_LEASE_SECONDS"] = "1"
    with ExitStack() as running:
        disk = running.enter_context(small_disk(folder / "disk"))
        servers = []
        if stack == "services":
            servers = [running.enter_context(one) for one in (Postgres(not short), Redis())]
            settings |= {"DATABASE_URL": servers[0].url, "REDIS_URL": servers[1].url}
        site = running.enter_context(Site(folder, command=LAUNCHER, **settings))
        if servers:
            site.manage("migrate")
        scene = Stage(site, disk, *servers)
        scene.revive()
        scene.classroom = Classroom(site, students, rows)
        yield scene
