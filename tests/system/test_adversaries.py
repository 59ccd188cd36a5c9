"""Every adversary, over the wire, against every learner that fits and against random queries."""

import json

import pytest
from harness import learn, querent
from recording import record_at_random, verify

ADVERSARIES = {
    "theorem18:n=9": {"eq-only", "meq", "mm", "rp", "brute-force"},
    "needle:n=7": {"meq", "rp", "brute-force"},
    "matching:n=12": {"meq", "mm", "rp", "brute-force"},
    "lock:n=6,k=3": {"lstar", "kv"},
}


def learner_names():
    listing = querent("list", "learners").stdout.splitlines()
    return [line.split()[0] for line in listing if line.startswith("  ") and not line.startswith("   ")]


def test_the_list_above_has_every_adversary(client):
    assert {row["name"] for row in client.ok("catalog")["adversaries"]} == {
        spec.partition(":")[0] for spec in ADVERSARIES
    }


@pytest.mark.parametrize("spec", ADVERSARIES)
def test_every_learner_that_fits_wins_and_its_transcript_passes(server, tmp_path, spec):
    path, fitting = tmp_path / "run.jsonl", set()
    for learner in learner_names():
        flags = ("--server", server.address, "--learner", learner, "--seed", 1, "--transcript", path)
        done = querent("learn", spec, "--json", *flags, status=None)
        if done.returncode == 1 and "does not fit" in done.stderr:
            continue
        assert done.returncode == 0 and json.loads(done.stdout)["correct"], (learner, done.stderr)
        assert "hypothesis is correct" in querent("verify", path).stdout
        fitting.add(learner)
    assert fitting >= ADVERSARIES[spec] | {"auto"}


@pytest.mark.parametrize(
    "spec", [*ADVERSARIES, "theorem18:n=64", "needle:n=70", "matching:n=70", "lock:n=40"]
)
def test_random_queries_pass_and_a_seed_replays(client, tmp_path, spec):
    for seed in range(3):
        lines = record_at_random(client, spec, seed, 5 + 40 * seed)
        assert "verified" in verify(lines, tmp_path)
    assert record_at_random(client, spec, seed, 5 + 40 * seed)[2:] == lines[2:]


def test_the_lower_bounds_hold():
    assert learn("needle:n=12", "--learner", "brute-force")["counts"]["mq"] >= 2**12 - 1
    assert learn("matching:n=64", "--queries", "rp")["counts"]["rp"] >= 64 * 64 // 4 - 32
    assert learn("theorem18:n=16", "--learner", "eq-only", "--seed", 1)["counts"]["eq"] > 1000


@pytest.mark.parametrize(
    ("spec", "cause"),
    [("matching:n=7", "odd"), ("matching:n=2050", "2048"), ("lock:n=1", "n"), ("needle:n=3,k=2", "k")],
)
def test_a_bad_spec_names_its_fault(client, spec, cause):
    reply = client.ask("open", target=spec)
    assert not reply["ok"] and cause in reply["error"]["message"]
