"""Each limit, tried by a small program that would end by itself if the limit did not hold."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
import venv
from pathlib import Path

import pytest

from scoring.sandbox.config import Limits, Outcome, Sandbox, SandboxError
from scoring.sandbox.environment import NO_BUBBLEWRAP, survey

CHECKOUT = Path(__file__).parents[2]
DONE = "\nopen('submission.csv', 'w').write('done')\n"


def running(marker):
    """The ids of the processes whose command line holds a word that only this test uses."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if marker.encode() in path.read_bytes():
                found.append(path.parent.name)
        except OSError:
            continue
    return found


def until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def visible(run, paths, **options):
    source = f"import os\nprint([os.path.isfile(p) for p in {list(map(str, paths))!r}])"
    return run(source + DONE, **options).log.strip()


def test_reads_its_inputs_and_writes_its_output(run, tmp_path):
    (tmp_path / "train").write_text("a")
    (tmp_path / "train").chmod(0o600)
    result = run(
        """
        text = open("train.csv").read() + open("test.csv").read()
        print("año")
        open("submission.csv", "w").write(text)
        """,
        inputs={"train.csv": tmp_path / "train", "test.csv": b"b"},
    )
    assert (result.outcome, result.output, result.log) == (Outcome.OK, b"ab", "año\n")


def test_an_input_cannot_be_changed(run, tmp_path):
    (tmp_path / "train").write_text("a")
    (tmp_path / "train").chmod(0o666)
    result = run("open('train.csv', 'w').write('b')", inputs={"train.csv": tmp_path / "train"})
    assert result.outcome is Outcome.ERROR
    assert (tmp_path / "train").read_text() == "a"


def test_has_no_network(run):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        result = run(f"import socket\nsocket.create_connection({listener.getsockname()}, 2)" + DONE)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert "ConnectionRefusedError" in result.log


def test_is_not_root_and_has_no_capability_or_secret(run, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "set-by-this-test")
    result = run(
        """
        import os
        assert 0 not in (*os.getresuid(), *os.getresgid())
        assert "CapEff:\\t0000000000000000" in open("/proc/self/status").read()
        assert "set-by-this-test" not in str(os.environ)
        assert sorted(p for p in os.listdir("/proc") if p.isdigit()) == ["1", str(os.getpid())]
        assert len(os.listdir("/proc/self/fd")) == 4  # the three streams, and this listing
        open("submission.csv", "w")
        """
    )
    assert result.outcome is Outcome.OK, result.log


def test_sees_neither_the_checkout_nor_other_files(run, tmp_path):
    (tmp_path / "solution.csv").write_text("secret")
    assert visible(run, [tmp_path / "solution.csv", CHECKOUT / "manage.py"]) == "[False, False]"


def test_runs_share_no_files(run):
    assert run("open('/tmp/left', 'w')" + DONE).outcome is Outcome.OK
    assert visible(run, ["/tmp/left", "left"]) == "[False, False]"


@pytest.mark.parametrize(
    ("environment", "data"),
    [("env", "env/data"), ("env", "env/lib/data"), ("data/env", "data"), ("data", "data")],
)
def test_a_data_folder_near_the_environment_stays_hidden(run, tmp_path, environment, data):
    venv.create(tmp_path / environment, symlinks=True)
    (tmp_path / data).mkdir(exist_ok=True)
    secrets = [tmp_path / data / "db.sqlite3", tmp_path / environment / "lib" / "secret.env"]
    for secret in secrets:
        secret.write_text("secret")
    sandbox = Sandbox((tmp_path / data, secrets[1]), str(tmp_path / environment / "bin/python"))
    paths = [*secrets, tmp_path / environment / "pyvenv.cfg"]
    assert visible(run, paths, sandbox=sandbox) == "[False, False, True]"


@pytest.mark.parametrize("folder", ["/", "/dev", "/etc", "/.referee", sys.prefix + "/lib"])
def test_writes_nowhere_but_its_own_folders(run, folder):
    assert run(f"open({folder!r} + '/written-by-a-test', 'w')" + DONE).outcome is Outcome.ERROR


def test_wall_time(run):
    result = run("import time\ntime.sleep(20)" + DONE, wall_seconds=0.2)
    assert (result.outcome, result.output) == (Outcome.TIME, None)
    assert "0.2 seconds" in str(result.detail)


def test_waiting_for_a_busy_core_is_not_counted_as_the_programs_time(run):
    pin = f"import os, time\nos.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])\n"
    work = pin + "while time.process_time() < {}: pass"
    command = [sys.executable, "-c", work.format(10)]
    rivals = [subprocess.Popen(command, start_new_session=True) for _ in range(4)]
    try:
        result = run(work.format(0.25) + DONE, wall_seconds=0.6)
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()
    assert result.outcome is Outcome.OK
    assert result.seconds > 0.6


def test_cpu_time_is_counted_over_all_processes(run):
    result = run(
        """
        import os, time
        for _ in range(8):
            if os.fork() == 0:
                while time.process_time() < 0.1:
                    pass
                os._exit(0)
            os.wait()
        open("submission.csv", "w")
        """,
        cpu_seconds=0.3,
    )
    assert result.outcome is Outcome.TIME
    assert "processor time" in str(result.detail)


def test_memory_is_counted_over_all_processes(run):
    result = run(
        """
        import os, time
        os.fork(), os.fork()
        held = b"x" * (30 << 20)
        time.sleep(10)
        """,
        memory_mb=80,
    )
    assert result.outcome is Outcome.MEMORY


def test_memory_that_workers_share_is_counted_once(run):
    result = run(
        """
        import os, time
        held = b"x" * (40 << 20)
        os.fork(), os.fork()
        time.sleep(0.2)
        open("submission.csv", "w")
        """,
        memory_mb=80,
    )
    assert result.outcome is Outcome.OK
    assert 30 < result.peak_memory_mb < 80


def test_one_request_that_cannot_be_granted_is_out_of_memory(run):
    assert run("bytearray(8 << 30)", memory_mb=80).outcome is Outcome.MEMORY


def test_files_count_as_memory(run):
    source = """
        import time
        with open("big", "wb") as file:
            for _ in range(60):
                file.write(bytes(1 << 20))
        time.sleep(10)
        """
    assert run(source, memory_mb=40).outcome is Outcome.MEMORY


def test_process_count(run):
    result = run(
        """
        import os, time
        for count in range(30):
            try:
                if os.fork() == 0:
                    time.sleep(10)
                    os._exit(0)
            except BlockingIOError:
                break
        open("submission.csv", "w").write(str(count))
        """,
        processes=8,
    )
    assert result.output == b"7"


@pytest.mark.parametrize("path", ["big", "/tmp/big", "/dev/shm/big"])
def test_disk(run, path):
    result = run(f"open({path!r}, 'wb').write(bytes(8 << 20))" + DONE, disk_mb=2)
    assert result.outcome is Outcome.ERROR
    assert "2 MB of disk" in str(result.detail)


def test_a_long_log_keeps_its_start_and_its_traceback(run):
    result = run("print('first')\nprint('x' * 2_000_000)\n1 / 0", log_bytes=2000)
    assert len(result.log) < 2100
    assert result.log.startswith("first")
    assert result.log.endswith("ZeroDivisionError: division by zero\n")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("pass", "without writing"),
        ("import os; os.symlink('test.csv', 'submission.csv')", "not a link"),
        ("import os; os.mkfifo('submission.csv')", "not a link"),
        ("import os; os.mkdir('submission.csv')", "not a link"),
        ("open('submission.csv', 'w').truncate(2 << 20)", "larger than 1 MB"),
    ],
)
def test_output_is_read_only_as_a_plain_file(run, source, cause):
    result = run(source, inputs={"test.csv": b"hidden"}, output_mb=1)
    assert (result.outcome, result.output) == (Outcome.BAD_OUTPUT, None)
    assert cause in str(result.detail)


def test_a_link_to_a_file_of_the_worker_is_not_followed(run, tmp_path):
    (tmp_path / "solution.csv").write_text("secret")
    result = run(f"import os; os.symlink({str(tmp_path / 'solution.csv')!r}, 'submission.csv')")
    assert (result.outcome, result.output) == (Outcome.BAD_OUTPUT, None)


def test_a_crash_is_the_programs_error(run):
    result = run("import os; os.abort()")
    assert result.outcome is Outcome.ERROR
    assert "signal 6" in str(result.detail)


def sleeper(marker):
    """A program that leaves a process behind, in a session of its own."""
    return (
        "import subprocess, sys, time\n"
        f"marker = '{marker[:8]}' + '{marker[8:]}'\n"
        "command = [sys.executable, '-c', 'import time; time.sleep(30)', marker]\n"
        "subprocess.Popen(command, start_new_session=True)\n"
    )


def test_nothing_outlives_a_run(run):
    marker = uuid.uuid4().hex
    assert run(sleeper(marker) + DONE).outcome is Outcome.OK
    assert running(marker) == []


WORKER = """
import sys
from scoring.sandbox.config import Limits, Sandbox
from scoring.sandbox.guard import run_job
from scoring.sandbox.interpreters import find_python
from scoring.sandbox.launch import Job
job = Job(find_python(sys.executable), ["-c", sys.argv[1]], inputs={"test.csv": b"x"}, output="out")
run = run_job(Sandbox(), job, Limits(processes=8, memory_mb=80))
print(run.outcome, run.output, run.log)
"""


def test_nothing_outlives_a_killed_worker():
    marker = uuid.uuid4().hex
    command = [sys.executable, "-c", WORKER, sleeper(marker) + "time.sleep(30)"]
    with subprocess.Popen(command, cwd=CHECKOUT) as worker:
        try:
            until(lambda: running(marker))
        finally:
            worker.kill()
    until(lambda: not running(marker), seconds=10)


FORKS = """
import os, time
assert os.getuid() != 0 and not os.path.exists("{secret}") and open("test.csv").read() == "x"
for count in range(30):
    try:
        if os.fork() == 0:
            time.sleep(10)
            os._exit(0)
    except BlockingIOError:
        break
open("out", "w").write(str(count))
"""


@pytest.mark.skipif(os.geteuid() != 0, reason="every other test already runs as an ordinary user")
@pytest.mark.parametrize(
    ("source", "expected"),
    [(FORKS, "ok b'7'"), ("import time; held = b'x' * (120 << 20); time.sleep(10)", "memory None")],
    ids=["processes", "memory"],
)
def test_works_for_an_ordinary_user(source, expected):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        shutil.copytree(CHECKOUT / "scoring", Path(folder, "scoring"))
        source = source.format(secret=Path(folder, "scoring"))
        command = ["/usr/bin/python3", "-c", WORKER, source]
        done = subprocess.run(command, cwd=folder, user=1234, group=1234, capture_output=True)
    assert done.stdout.decode().strip() == expected, done.stderr


def test_code_never_runs_without_bubblewrap(run, tmp_path):
    sandbox = Sandbox(bwrap=str(tmp_path / "missing"))
    with pytest.raises(SandboxError):
        run(f"open({str(tmp_path / 'ran')!r}, 'w')", sandbox=sandbox)
    assert not (tmp_path / "ran").exists()
    assert survey(sandbox).problem == NO_BUBBLEWRAP


def test_a_bubblewrap_that_cannot_start_says_how_to_turn_it_on(tmp_path):
    bwrap = tmp_path / "bwrap"
    bwrap.write_text("#!/bin/sh\necho 'bwrap: No permissions to create namespace' >&2\nexit 1\n")
    bwrap.chmod(0o755)
    found = survey(Sandbox(bwrap=str(bwrap)))
    assert found.languages == {}
    assert "No permissions" in str(found.problem)
    assert "AppArmor" in str(found.problem)


def test_a_wrong_python_names_the_setting(tmp_path):
    assert "REFEREE_SANDBOX_PYTHON" in str(survey(Sandbox(python=str(tmp_path / "no"))).problem)


def test_the_survey_lists_what_a_run_sees():
    import numpy

    found = survey(Sandbox())
    assert found.problem is None
    assert found.languages["python"].packages["numpy"] == numpy.__version__
    assert found.languages["r"].packages["stats"] == found.languages["r"].version


def test_python_works_without_r(tmp_path):
    found = survey(Sandbox(rscript=str(tmp_path / "Rscript")))
    assert (list(found.languages), found.problem) == (["python"], None)


def test_the_cpu_budget_follows_the_wall_time():
    assert Limits(wall_seconds=10, threads=2).cpu_budget == 20
