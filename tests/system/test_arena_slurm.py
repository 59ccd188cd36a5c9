"""The arena on a real Slurm of one node, which is private to these tests."""

import getpass
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from harness import PATIENCE, QUERENT, environment, need, run, write_json
from pages import follow
from sweeps import SMALL, journal_lines, rows_in, sweep, swept, untimed, wait_until

CONFIGURATION = """
ClusterName=querent
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
SlurmUser={user}
SlurmdUser={user}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={folder}/munge.sock
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/controller.pid
SlurmdPidFile={folder}/node.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs=4
PartitionName=main Nodes=ALL Default=YES
"""


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        return first.getsockname()[1], second.getsockname()[1]


@pytest.fixture(scope="module")
def slurm():
    """The environment in which Slurm's commands reach the cluster."""
    munged, mungekey, controller, node = map(need, ["munged", "mungekey", "slurmctld", "slurmd"])
    with ExitStack() as stack:
        # munged wants every folder above its socket to be open to all, and pytest's are not.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="querent-slurm-", dir="/tmp")))
        folder.chmod(0o755)
        for name in ("state", "spool"):
            (folder / name).mkdir()
        host = socket.gethostname().partition(".")[0]
        text = CONFIGURATION.format(host=host, ports=free_ports(), user=getpass.getuser(), folder=folder)
        (folder / "slurm.conf").write_text(text)
        env = {"SLURM_CONF": folder / "slurm.conf"}

        def start(*command):
            daemon = subprocess.Popen(command, env=environment(env), cwd=folder)
            stack.callback(daemon.wait, PATIENCE)
            stack.callback(daemon.terminate)

        run(mungekey, "-c", "-k", folder / "munge.key")
        files = {
            "key-file": "munge.key",
            "socket": "munge.sock",
            "pid-file": "munge.pid",
            "seed-file": "seed",
        }
        start(munged, "-F", *(f"--{flag}={folder / name}" for flag, name in files.items()))
        wait_until((folder / "munge.sock").exists)
        start(controller, "-D")
        start(node, "-D")
        wait_until(lambda: run("sinfo", "-ho", "%t", env=env, status=None).stdout.strip() == "idle")
        yield env


def test_a_job_array_runs_only_the_missing_shards(tmp_path, slurm):
    folder = tmp_path / "it's 100% $odd"
    whole = swept(folder, SMALL, out="whole")
    sweep(folder, SMALL, "--shard", "1/3")
    rows = swept(folder, SMALL, "--slurm", "--tasks", "3", "--", "--partition=main", env=slurm)
    assert untimed(rows) == untimed(whole) and len(journal_lines(folder / "out")) == len(whole)
    assert sorted(log.stem.partition("_")[2] for log in folder.glob("out/slurm/*.log")) == ["0", "2"]
    assert "Submitted" not in sweep(folder, SMALL, "--slurm", env=slurm).stderr


def test_the_command_in_the_docs(tmp_path, slurm):
    assert follow("arena.md", tmp_path, slurm, lambda script: "--slurm" in script) == 1
    assert [row["correct"] for row in rows_in(tmp_path / "cluster")] == [True] * 36


def test_options_reach_sbatch(tmp_path, slurm):
    assert (
        "invalid partition"
        in sweep(tmp_path, SMALL, "--slurm", "--", "-p", "absent", env=slurm, status=2).stderr
    )


def test_an_interruption_cancels_the_job(tmp_path, slurm):
    plan = write_json(
        tmp_path / "plan.json", {**SMALL, "learners": [{"command": "sleep 999"}], "seconds": 999}
    )
    command = [QUERENT, "arena", plan, "--out", tmp_path / "out", "--slurm", "--tasks", "1"]
    with subprocess.Popen(command, env=environment(slurm)) as arena:
        try:
            wait_until(lambda: list(tmp_path.glob("out/.scratch*")))
        finally:
            arena.terminate()
    wait_until(lambda: not run("squeue", "-h", env=slurm).stdout)
    assert not journal_lines(tmp_path / "out")
