"""Throwaway servers on loopback: PostgreSQL, Redis and S3.

`python -m tests.support.services COMMAND...` runs a command with the first two in its environment.
"""

import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from glob import glob
from pathlib import Path

import psycopg
import redis

from tests.support.programs import free_port, program, wait_for


class Service:
    stop_signal = signal.SIGKILL
    user = None

    def __init__(self):
        self.port = free_port()
        self.process = None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="referee-service-"))
        try:
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        log = self.folder / "log"
        with log.open("a") as output:
            self.process = subprocess.Popen(
                self.command, cwd=self.folder, user=self.user, stdout=output, stderr=output
            )

        def ready():
            assert self.process.poll() is None, log.read_text()
            try:
                self.probe()
            except Exception:
                return False
            return True

        wait_for(ready, 90, every=0.1)

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()


def postgres_program(name):
    return program(name, *sorted(glob(f"/usr/lib/postgresql/*/bin/{name}"), reverse=True))  # noqa: PTH207


class Postgres(Service):
    stop_signal = signal.SIGQUIT  # no goodbyes: the next start recovers as from a crash
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root

    def __init__(self, durable=False):
        super().__init__()
        self.durable = durable
        self.password = secrets.token_hex(8)
        self.url = f"postgres://referee:{self.password}@127.0.0.1:{self.port}/postgres"

    def prepare(self):
        (self.folder / "password").write_text(self.password)
        if self.user:
            shutil.chown(self.folder, self.user)
        options = "-D data -U referee --pwfile password -A scram-sha-256 -E UTF8 --no-locale -N"
        subprocess.run(
            [postgres_program("initdb"), *options.split()],
            cwd=self.folder,
            user=self.user,
            check=True,
            capture_output=True,
        )
        self.command = [postgres_program("postgres"), "-D", "data", "-k", "", "-h", "127.0.0.1"]
        self.command += ["-p", str(self.port), "-c", f"fsync={self.durable}"]

    def probe(self):
        psycopg.connect(self.url).close()


class Redis(Service):
    def __init__(self, arguments=None, port=None):
        self.port, self.process = port or free_port(), None
        self.arguments = arguments or ["--port", str(self.port), "--save", ""]
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def prepare(self):
        self.command = [program("redis-server"), *self.arguments, "--bind", "127.0.0.1"]

    def probe(self):
        with redis.Redis.from_url(self.url) as client:
            client.ping()


class SeaweedFS(Service):
    bucket = "referee"

    def prepare(self):
        self.url = f"http://127.0.0.1:{self.port}"
        self.keys = {"accessKey": "referee", "secretKey": secrets.token_hex(16)}
        identity = {"name": "referee", "credentials": [self.keys], "actions": ["Admin"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        options = {
            "dir": ".",
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "master.telemetry": "false",
            "master.raftHashicorp": "true",  # elects itself sooner
            "master.volumeSizeLimitMB": 1024,
            "volume.max": 30,
            "volume.minFreeSpace": "0",
            "s3": "true",
            "s3.config": "s3.json",
            "s3.port": self.port,
            "s3.port.iceberg": 0,
        }
        for part in ("master", "volume", "filer", "s3"):
            options.setdefault(f"{part}.port", free_port())
            options[f"{part}.port.grpc"] = free_port()
        self.command = [program("weed"), "server", *(f"-{k}={v}" for k, v in options.items())]

    @property
    def options(self):
        """For BucketStorage."""
        return {
            "bucket": self.bucket,
            "endpoint": self.url,
            "region": "us-east-1",
            "access_key": self.keys["accessKey"],
            "secret_key": self.keys["secretKey"],
        }

    @property
    def settings(self):
        """For a Site."""
        return {f"REFEREE_S3_{name.upper()}": value for name, value in self.options.items()} | {
            "REFEREE_SECRET_KEY": self.keys["secretKey"] * 2,
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def probe(self):
        from referee.storage.bucket import BucketStorage  # boto3 is slow to import

        client = BucketStorage(**self.options).client
        if not client.list_buckets()["Buckets"]:
            client.create_bucket(Bucket=self.bucket)
        client.put_object(Bucket=self.bucket, Key="probe", Body=b"x" * 10_000)
        client.delete_object(Bucket=self.bucket, Key="probe")


if __name__ == "__main__":
    with Postgres() as database, Redis() as broker:
        stack = {"DATABASE_URL": database.url, "REDIS_URL": broker.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | stack))
