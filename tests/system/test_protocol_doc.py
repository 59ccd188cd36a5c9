"""docs/protocol.md against the real server."""

import re

from harness import ROOT, run

PAGE = (ROOT / "docs" / "protocol.md").read_text(encoding="utf-8")


def host_the_pages_targets(serve, folder):
    commands = re.findall(r"^(?:mkdir|echo) .*$", PAGE, re.MULTILINE)
    run("sh", "-ec", "\n".join(commands), cwd=folder)
    return serve("--targets", folder / "targets").connect()


def test_every_example_gets_the_reply_that_is_shown(serve, tmp_path):
    client = host_the_pages_targets(serve, tmp_path)
    exchanges = re.findall(r"^> (.*)\n< (.*)$", PAGE, re.MULTILINE)
    assert len(exchanges) == PAGE.count("\n> ") > 0
    ticket = ""
    for request, shown in exchanges:
        client.send(request.replace("ticket:...", ticket).encode() + b"\n")
        reply = client.lines.readline().decode().rstrip("\n")
        pattern = '[^",}]*'.join(re.escape(part) for part in shown.split("..."))
        assert re.fullmatch(pattern, reply), f"> {request}\n< {reply}"
        ticket = next(iter(re.findall(r"ticket:\w+", reply)), ticket)


def test_the_tables_list_every_limit_operation_and_strategy(client):
    limits = re.findall(r"^\| `(\w+)` \| ([\d,]+) \|", PAGE, re.MULTILINE)
    assert {name: int(value.replace(",", "")) for name, value in limits} == client.ok("hello")["limits"]
    operations = client.refused("bad_request", "nothing").partition("the ops are ")[2].split(", ")
    strategies = [row["name"] for row in client.ok("catalog")["strategies"]]
    assert "submit" in operations
    for name in operations + strategies:
        assert re.search(rf"^\|.*`{name}[`:]", PAGE, re.MULTILINE), name


def test_the_limits_on_examples_are_as_stated(client):
    for target, most in [
        ("read-once/random:n=251", 65536),
        ("read-once/random:n=65536", 255),
        ("odd-b", 4189),
    ]:
        assert f"{most:,}" in PAGE
        client.ok("open", target=target)
        assert f"at most {most} examples" in client.refused("too_large", "ex", count=most + 1)
