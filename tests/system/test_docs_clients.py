"""The programs shown in docs/python.md and docs/library.md."""

import re
import sys

import pytest
from harness import BIN, ROOT, run


def shown(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)


@pytest.mark.parametrize("program", shown("python.md", "python"), ids=["plain", "aalpy"])
def test_the_python_runs(server, program):
    if "aalpy" in program:
        pytest.importorskip("aalpy.learning_algs")
    settings = {"QUERENT_SERVER": server.address, "PYTHONPATH": ":".join(sys.path)}
    assert "'requests':" in run(sys.executable, "-c", program, env=settings).stdout


def test_the_c_runs(server, client, tmp_path):
    [program] = shown("library.md", "c")
    lib = BIN.parent / "lib"
    flags = ["-I", ROOT / "client/library", "-L", lib, "-lquerent", f"-Wl,-rpath,{lib}"]
    if "libasan" in run("ldd", lib / "libquerent.so").stdout:
        flags.append("-fsanitize=address")
    run("cc", "-Wall", "-Werror", "-xc", "-", "-o", tmp_path / "shown", *flags, input=program)
    client.ok("open", target="read-once/random:n=4", seed=7)
    label = client.ok("mq", x="1001")["y"]
    assert run(tmp_path / "shown", env={"QUERENT_SERVER": server.address}).stdout == f"{label}\n"
