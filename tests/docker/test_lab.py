"""The image, built by buildah and run as compose.yaml says. Be root. No Docker engine is needed.

The services share a private network namespace, where the name `server` is loopback.
"""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from contests import eventually, table
from harness import PATIENCE, ROOT, environment, need, run

BUILD_PATIENCE = 3000
BASE, MICROMAMBA, IMAGE = "localhost/base", "localhost/micromamba", "localhost/querent"
USER = 10001
TRUSTED = "/etc/ssl/certs/ca-certificates.crt"
FETCH = "import sys, urllib.request as web; print(web.urlopen(sys.argv[1]).read().decode())"


class Lab:
    def __init__(self, folder, network):
        self.folder = folder
        self.inside = ["nsenter", f"--net=/proc/{network}/ns/net"]
        storage = folder / "storage.conf"
        storage.write_text(f'[storage]\ndriver="vfs"\ngraphroot="{folder}/graph"\nrunroot="{folder}/run"\n')
        self.env = {"CONTAINERS_STORAGE_CONF": storage, "BUILDAH_ISOLATION": "chroot"}
        compose = [need("docker-compose"), "--file", ROOT / "docker/compose.yaml"]
        self.services = json.loads(run(*compose, "config", "--format", "json").stdout)["services"]

    def buildah(self, *arguments):
        return run(need("buildah"), *arguments, env=self.env, timeout=BUILD_PATIENCE).stdout.strip()

    def make_image(self, name, files):
        scratch = self.buildah("from", "scratch")
        for source, place in files.items():
            self.buildah("add", scratch, source, place)
        self.buildah("commit", "--rm", scratch, name)

    def build(self):
        """The two images that it starts from are made here, so that nothing is pulled."""
        run(
            need("debootstrap"), "--variant=minbase", "bookworm", self.folder / "base", timeout=BUILD_PATIENCE
        )
        self.make_image(BASE, {self.folder / "base": "/"})
        self.make_image(MICROMAMBA, {need("micromamba"): "/bin/micromamba", TRUSTED: TRUSTED})
        source = self.services["server"]["build"]
        options = ["--pull-never", "--format=docker", f"--tag={IMAGE}"]
        options += [f"--build-arg=BASE={BASE}", f"--build-arg=MICROMAMBA={MICROMAMBA}"]
        self.buildah(
            "build", *options, "--file", Path(source["context"], source["dockerfile"]), source["context"]
        )
        self.config = json.loads(self.buildah("inspect", "--type=image", IMAGE))["Docker"]["config"]
        create = ["from", "--pull-never", "--add-host=server:127.0.0.1", IMAGE]
        self.containers = {name: self.buildah(*create) for name in self.services}

    def command(self, name, *command):
        service = self.services[name]
        options = [f"--env={key}={value}" for key, value in service["environment"].items()]
        for volume in service["volumes"]:
            source = self.folder / "volumes" / volume["source"]
            source.mkdir(0o700, parents=True, exist_ok=True)
            os.chown(source, USER, USER)
            options.append(
                f"--volume={source}:{volume['target']}:{'ro' if volume.get('read_only') else 'rw'}"
            )
        command = command or service["command"] or self.config["Cmd"]
        buildah = ["buildah", "run", *options, self.containers[name]]
        return [*self.inside, *buildah, "--", *command]

    def execute(self, name, *command, status=0):
        return run(*self.command(name, *command), env=self.env, status=status)

    def is_healthy(self):
        return self.execute("server", *self.config["Healthcheck"]["Test"][1:], status=None).returncode == 0

    @contextmanager
    def serving(self):
        with subprocess.Popen(self.command("server"), env=environment(self.env)) as buildah:
            try:
                deadline = time.monotonic() + PATIENCE
                while not self.is_healthy():
                    assert buildah.poll() is None and time.monotonic() < deadline
                yield
            finally:
                os.kill(last_descendant(buildah.pid), signal.SIGTERM)
        assert buildah.returncode == 0

    def page(self, path):
        return run(*self.inside, sys.executable, "-c", FETCH, f"http://127.0.0.1:8080{path}").stdout

    def public_standings(self):
        return table(self.page("/standings.csv"))


def last_descendant(pid):
    """The container's own process, to which an engine sends its signals."""
    children = " ".join(file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/children")).split()
    return last_descendant(int(children[0])) if children else pid


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    keeper = ["unshare", "--net", "sh", "-c", "ip link set lo up && echo ready && exec cat"]
    with subprocess.Popen(keeper, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as network:
        assert network.stdout.readline() == b"ready\n"
        lab = Lab(folder, network.pid)
        lab.build()
        yield lab
    run("rm", "-rf", "--one-file-system", folder)


def test_the_image_runs_as_a_plain_user_and_holds_no_compiler_or_source(lab):
    assert lab.execute("server", "id", "-u").stdout == f"{USER}\n"
    lab.execute("server", "sh", "-c", "! command -v cc && ! test -e /opt/gcc && ! test -e /source")
    assert json.loads(lab.execute("server", "querent", "learn", "dfa/random:n=9", "--json").stdout)["correct"]


def test_the_ports_stay_on_loopback_unless_asked(lab):
    assert {port["host_ip"] for port in lab.services["server"]["ports"]} == {"127.0.0.1"}


def test_sample_learners_fill_the_leaderboard_which_outlives_a_restart(lab):
    learners = lab.services["samples"]["environment"]["QUERENT_SAMPLES"].split()
    assert not lab.is_healthy()
    with lab.serving():
        lab.execute("samples")
        standings = table(lab.execute("server", "querentd", "contest", "standings", "contest").stdout)
        eventually(lambda: lab.public_standings() == standings)
        pin = json.loads(lab.page("/info.json"))["pin"]
        scores = {row["team"]: float(row["score"]) for row in standings}
        assert all(scores[f"sample {learner}"] > 0 for learner in learners)
    with lab.serving():
        lab.execute("samples")
        assert lab.public_standings() == standings
        assert json.loads(lab.page("/info.json"))["pin"] == pin

        token = lab.execute("server", "querentd", "contest", "add-team", "contest", "Ada").stdout.strip()
        entrant = ["env", f"QUERENT_TOKEN={token}", "querent", "compete", f"--pin={pin}"]
        lab.execute("samples", *entrant)
        eventually(
            lambda: any(row["team"] == "Ada" and row["score"] != "0" for row in lab.public_standings())
        )

    assert lab.execute("samples", "ls", "-A", "/data").stdout == ""
    assert (
        lab.execute("server", "find", "/data", "/samples", "-perm", "/077", "!", "-name", "cert.pem").stdout
        == ""
    )
