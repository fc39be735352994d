"""The drills. Each breaks something, and returns once the broken service is back."""

import signal
import time
from contextlib import suppress
from dataclasses import dataclass

import redis

from tests.operations.drills.rush import Rush, reckon
from tests.operations.drills.stage import DISK_MB
from tests.support.programs import missing, wait_for


def kill_a_workers_child(stage, rush, seconds):
    rush.start_a_slow_job()
    stage.kill("celery scoring")


def kill_a_whole_worker(stage, rush, seconds):
    rush.start_a_slow_job()
    stage.kill("celery", "launcher.py worker")
    stage.revive()


def kill_the_web_server(stage, rush, seconds):
    stage.kill("gunicorn")


def kill_everything(stage, rush, seconds):
    rush.start_a_slow_job()
    stage.kill("")
    servers = [server for server in (stage.postgres, stage.redis) if server]
    for server in servers:
        server.stop()
    for server in servers:
        server.start()
    stage.revive()


def _expect_uploads_to_be_accepted(rush, seconds):
    since = time.monotonic()
    time.sleep(seconds)
    rush.send()
    during = [upload for upload in rush.uploads if upload.sent_at > since]
    assert {upload.status for upload in during} == {202}, during


def restart_redis(stage, rush, seconds):
    rush.start_a_slow_job()
    stage.redis.stop()
    try:
        _expect_uploads_to_be_accepted(rush, seconds)
    finally:
        stage.redis.start()


def freeze_redis(stage, rush, seconds):
    stage.redis.process.send_signal(signal.SIGSTOP)
    try:
        _expect_uploads_to_be_accepted(rush, seconds)
    finally:
        stage.redis.process.send_signal(signal.SIGCONT)


def empty_redis(stage, rush, seconds):
    rush.start_a_slow_job()
    rush.start_a_slow_job()  # both workers are busy, so this next message waits in Redis
    rush.send()
    with redis.Redis.from_url(stage.redis.url) as client:
        client.flushall()


def restart_postgresql(stage, rush, seconds):
    rush.start_a_slow_job()
    stage.postgres.stop()
    try:
        time.sleep(seconds)
        upload = rush.send()
        assert upload.status == 503, upload
    finally:
        stage.postgres.start()


def _expect_uploads_to_be_refused(rush, seconds):
    time.sleep(seconds)
    upload = rush.send()
    assert upload.status == 503, upload
    assert "no attempt was used" in upload.detail


def cut_off_the_file_store(stage, rush, seconds):
    rush.start_a_slow_job()
    # One swap each way: a folder that was missing for a moment would simply be made again.
    stage.link_store_to(stage.site.folder / "log")
    try:
        _expect_uploads_to_be_refused(rush, seconds + 1)
    finally:
        stage.link_store_to(stage.disk)


def fill_the_file_store(stage, rush, seconds):
    if not stage.disk_is_small:
        missing("A disk to fill needs `unshare` and user namespaces")
    ballast = stage.disk / "ballast"
    try:
        with suppress(OSError), ballast.open("wb", buffering=0) as file:
            for _ in range(DISK_MB + 1):
                file.write(bytes(2**20))
        _expect_uploads_to_be_refused(rush, seconds)
    finally:
        ballast.unlink()


def deliver_messages_twice(stage, rush, seconds):
    (switch := stage.site.folder / "twice").touch()
    rush.start_a_slow_job()
    time.sleep(seconds)
    switch.unlink()


def send_a_job_that_kills_its_worker(stage, rush, seconds):
    fatal = rush.send(note="fatal")
    wait_for(lambda: rush.status_of(fatal) != "queued")
    rush.wait_for_results([rush.send()])  # it holds up nobody else
    rush.wait_for_results([fatal])


ON_EITHER_STACK = [
    kill_a_workers_child,
    kill_a_whole_worker,
    kill_the_web_server,
    kill_everything,
    cut_off_the_file_store,
    fill_the_file_store,
    deliver_messages_twice,
    send_a_job_that_kills_its_worker,
]
DRILLS = {
    "embedded": ON_EITHER_STACK,
    "services": [*ON_EITHER_STACK, restart_redis, freeze_redis, empty_redis, restart_postgresql],
}


@dataclass(frozen=True)
class Outcome:
    acknowledged: int
    unacknowledged: int
    slowest_answer: float
    resumed: float  # from the service's return until a new upload has its score
    caught_up: float  # and until every earlier upload has its own


def run(drill, stage, *, senders, pause, outage):
    with Rush(stage.classroom, senders, pause) as rush:
        wait_for(lambda: len(rush.uploads) >= senders)
        drill(stage, rush, outage)
        back, earlier = time.monotonic(), list(rush.uploads)
        rush.wait_for_results([wait_for(lambda: (one := rush.send()).id and one, every=0.2)])
        resumed = time.monotonic() - back
        rush.wait_for_results(earlier)
        caught_up = time.monotonic() - back
    stage.uploads += rush.uploads
    rush.wait_for_results(rush.uploads)
    reckon(stage.classroom, stage.uploads)
    acknowledged = sum(upload.status == 202 for upload in rush.uploads)
    slowest = max(upload.seconds for upload in rush.uploads)
    return Outcome(acknowledged, len(rush.uploads) - acknowledged, slowest, resumed, caught_up)
