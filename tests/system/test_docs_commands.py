"""The commands, flags and columns in the README, docs/cli.md, files.md, arena.md and play.md."""

import csv
import re

import pytest
from harness import ROOT, learn, need, querent
from pages import BLOCK, follow, text_of
from sweeps import SMALL, swept


def named_in(page):
    return set(re.findall(r"`([\w-]+)", text_of(page)))


@pytest.mark.parametrize(("page", "blocks"), [("cli.md", 4), ("files.md", 3), ("arena.md", 4)])
def test_the_commands_do_what_the_page_shows(page, blocks, tmp_path):
    need("dot")
    assert follow(page, tmp_path, wanted=lambda script: "--slurm" not in script) == blocks


def test_the_readme_gets_a_newcomer_running(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    assert follow("../README.md", tmp_path, wanted=lambda script: "./dev" not in script) == 1
    assert (tmp_path / "results/report.html").exists()


def test_the_game_goes_as_shown(targets):
    [(_, _, text)] = BLOCK.findall(text_of("play.md"))
    lines = text.splitlines(keepends=True)[1:]
    typed = "".join(line[2:] for line in lines if line.startswith("> "))
    said = "".join(line for line in lines if not line.startswith("> "))
    assert querent("play", targets / "f.json", input=typed).stdout.endswith(said)


@pytest.mark.parametrize(("command", "page"), [("learn", "cli.md"), ("arena", "arena.md")])
def test_every_flag_is_described(command, page):
    flags = set(re.findall(r"^  (--[a-z-]+)", querent(command, "--help").stdout, re.M))
    assert flags and flags <= set(re.findall(r"--[a-z-]+", text_of(page)))


def test_every_command_topic_and_column_is_described(tmp_path):
    commands = re.findall(r"^  ([a-z]+)  ", querent("--help").stdout, re.M)
    topics = querent("list", "nothing", status=2).stderr.rpartition(" are ")[2].strip().split(", ")
    printed = learn("read-once/random:n=4", "--log", tmp_path / "log.csv")
    logged = next(csv.reader((tmp_path / "log.csv").read_text().splitlines()))
    assert {*commands, *topics, *printed, *logged} <= named_in("cli.md")
    assert swept(tmp_path, SMALL)[0].keys() <= named_in("cli.md") | named_in("arena.md")
