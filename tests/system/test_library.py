"""libquerent as it is built, and the example learner in C."""

import re

from harness import BIN, ROOT, run


def test_the_library_exports_its_header_and_nothing_else():
    declared = re.findall(
        r"^QUERENT_API [^(]*?(\w+)\(", (ROOT / "client/library/querent.h").read_text(), re.M
    )
    symbols = run("nm", "--dynamic", "--defined-only", "--just-symbols", BIN.parent / "lib/libquerent.so")
    assert sorted(symbols.stdout.split()) == sorted(declared)


def test_the_example_learns_with_a_ticket(server, client):
    ticket = client.ok("issue", target="monotone-dnf/random:n=24", seed=5, strategy="random")["ticket"]
    done = run(BIN / "monotone_dnf", env={"QUERENT_SERVER": server.address, "QUERENT_TICKET": ticket})
    result = client.ok("result", ticket=ticket)
    assert result["correct"]
    assert done.stdout == "correct after {mq} MQs and {eq} EQs\n".format(**result["counts"])


def test_the_example_says_why_it_failed(server):
    done = run(BIN / "monotone_dnf", "nothing", env={"QUERENT_SERVER": server.address}, status=1)
    assert "nothing" in done.stderr


def test_no_binary_looks_for_libraries_in_the_working_folder():
    for binary in ("bin/querent", "bin/querentd", "lib/libquerent.so"):
        [path] = re.findall(r"PATH\).*\[(.*)\]", run("readelf", "--dynamic", BIN.parent / binary).stdout)
        assert all(entry.startswith("$ORIGIN/") for entry in path.split(":"))
