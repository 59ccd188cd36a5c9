"""A contest's folder, its servers and its teams, for the tests."""

import csv
import hashlib
import hmac
import io
import json
import sqlite3
import time
import urllib.error
import urllib.request
from contextlib import ExitStack, closing
from datetime import datetime, timezone

from harness import PATIENCE, Server, learn, querent, querentd, write_json

SECRET_FILE = {"class": "read-once", "n": 8, "formula": "(x1 & !x3) | (x7 & x8)"}


def task(name="t", target="read-once/random:n=8", **terms):
    return {"name": name, "target": target, **terms}


def file_task(name="f", **terms):
    """A scored task whose answer the tests know, and whose scores they can work out."""
    return task(name, "secret.json", **{"practice": False, "reference": 9, **terms})


def moment(seconds):
    """So many seconds from now, as contest.json has it."""
    return datetime.fromtimestamp(time.time() + seconds, timezone.utc).isoformat()


def eventually(condition):
    """Waits for a true value, and gives it."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def table(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


class Contest(ExitStack):
    """Made by `init`. Its servers must exit cleanly when it is closed."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.tokens = {}
        self.server = self.url = None
        self.pin = self.do("init").split()[4]
        # A fixed secret gives the tests the same instances every time.
        [self.drawn] = self.sql("SELECT secret, salt FROM contest")
        self.sql(f"UPDATE contest SET secret = '{hashlib.sha256(b'tests').hexdigest()}'")
        write_json(folder / "secret.json", SECRET_FILE)

    def do(self, command, *arguments):
        return querentd("contest", command, self.folder, *arguments).stdout

    def refuses(self, command, *arguments):
        return querentd("contest", command, self.folder, *arguments, status=2).stderr

    def write(self, *tasks, **rules):
        self.rules = {"name": "Cup", "tasks": list(tasks), **rules}
        write_json(self.folder / "contest.json", self.rules)
        return self

    def update(self, **changes):
        self.rules.update(changes)
        write_json(self.folder / "contest.json", self.rules)
        self.do("update")

    def serve(self, *arguments, http="127.0.0.1:0", **options):
        self.server = self.enter_context(
            Server("--contest", self.folder, "--http", http, *arguments, **options)
        )
        self.url = self.server.read_line().removeprefix("leaderboard at ")
        return self

    def token(self, team):
        if team not in self.tokens:
            self.tokens[team] = self.do("add-team", team).removesuffix("\n")
        return self.tokens[team]

    def enrol(self, teams):
        roster = self.folder.parent / "teams.csv"
        roster.write_text("\n".join(["team", *teams]), encoding="utf-8")
        self.tokens.update({row["team"]: row["token"] for row in table(self.do("import", roster))})

    def join(self, team="ada", task=None):
        """A connection of this team, with the reply to `open` as its `opened`."""
        client = self.server.connect()
        client.ok("hello", token=self.token(team))
        client.opened = task and client.ok("open", target=task)
        return client

    def solve(self, team, task="f", mqs=0, h=SECRET_FILE["formula"]):
        """Plays one run of a file_task(), and gives its id."""
        with self.join(team, task) as client:
            if mqs:
                client.ok("mq", xs=["00000000"] * mqs)
            client.ok("submit", h=h)
            return client.opened["run"]

    def environment(self, team="ada"):
        pin = {"QUERENT_PIN": self.pin} if self.server.address.startswith("tls:") else {}
        return {"QUERENT_SERVER": self.server.address, "QUERENT_TOKEN": self.token(team), **pin}

    def querent(self, *arguments, team="ada", **options):
        return querent(*arguments, env=self.environment(team), **options)

    def get(self, path, status=200, tls=None):
        opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=tls)
        )
        try:
            response = opener.open(self.url + path, timeout=PATIENCE)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            assert response.status == status
            return response.read().decode()

    def scores(self):
        """The organiser's standings, best first."""
        return {row["team"]: float(row["score"]) for row in table(self.do("standings"))}

    def public(self):
        return json.loads(self.get("standings.json"))

    def public_scores(self):
        return {row["team"]: row["score"] for row in self.public()["standings"]}

    def sql(self, statement):
        with closing(sqlite3.connect(self.folder / "contest.db", timeout=PATIENCE)) as database, database:
            return database.execute(statement).fetchall()

    def seed(self, task, team="ada", number=1):
        """By the formula in docs/contests.md."""
        [(secret,)] = self.sql("SELECT secret FROM contest")
        return hmac.new(secret.encode(), f"{task}\n{team}\n{number}".encode(), hashlib.sha256).hexdigest()

    def instance(self, spec, *origin):
        return json.loads(querent("generate", spec, "--seed", self.seed(*origin)).stdout)

    def alone(self, spec, task, *flags, team="ada"):
        """What a learner does on the team's first instance, with no contest around it."""
        return learn(spec, "--seed", self.seed(task, team), "--strategy", "random", *flags)

    def refuses_to_serve(self, *flags):
        return querentd("--contest", self.folder, "--listen", "127.0.0.1:0", *flags, status=2).stderr
