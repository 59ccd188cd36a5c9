"""Each way of installing Querent, used from outside the checkout. Run `./dev package` first, and be root."""

import os
import re
import shutil
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from harness import BIN, ROOT, Server, run

PACKAGES = BIN.parent / "packages"
BUILD_PATIENCE = 1800


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)


def check_programs(prefix):
    for spec in ("read-once/random:n=24", "dfa/random:n=20,k=2"):
        run(prefix / "bin/querent", "generate", spec, "--seed", "1", "--out", "secret.json")
        run(prefix / "bin/querent", "learn", "secret.json", "--out", "learned.dot")
        assert Path("learned.dot").read_text().count("->") > 20


def check_pages(prefix):
    querentd = prefix / "bin/querentd"
    run(querentd, "contest", "init", "cup")
    with Server("--contest", "cup", "--http", "127.0.0.1:0", program=querentd) as server:
        url = server.read_line().removeprefix("leaderboard at ")
        with build_opener(ProxyHandler({})).open(url + "healthz") as health:
            assert health.read() == b"ok\n"


def check_library(prefix, server, env):
    examples = prefix / "share/doc/querent/examples/learners"
    flags = run("pkg-config", "--cflags", "--libs", "querent", env=env).stdout.split()
    run("cc", examples / "monotone_dnf.c", "-o", "by-pkg-config", *flags, f"-Wl,-rpath,{prefix}/lib")
    run("cmake", "-S", examples, "-B", "by-cmake", env=env)
    run("cmake", "--build", "by-cmake")
    for learner in ("./by-pkg-config", "by-cmake/monotone_dnf"):
        run(learner, "monotone-dnf/random:n=12", env={"QUERENT_SERVER": server.address})
    Path("uses.cpp").write_text("#include <querent.h>\nint main() { return !querent_version(); }\n")
    run("c++", "-Wall", "-Wextra", "-pedantic", "-Werror", "uses.cpp", *flags)
    python = {"QUERENT_SERVER": server.address, **env}
    run(sys.executable, "-B", examples / "lstar.py", "dfa/random:n=9,k=2", env=python)


def check_arena(prefix, env):
    """With the C example as check_library() built it."""
    path = os.pathsep.join([str(Path("by-cmake").resolve()), os.path.dirname(sys.executable)])
    plan = prefix / "share/doc/querent/examples/outside.json"
    done = run(prefix / "bin/querent", "arena", plan, "--out", "results", env={**env, "PATH": path})
    assert done.stdout.startswith("45 runs: 45 correct")


def commands_of(command):
    program, *words = command.split()
    listed = run(BIN / program, *words, "--help").stdout.partition("Commands:\n")[2].partition("\n\n")[0]
    return [f"{command} {row.split()[0]}" for row in listed.splitlines()]


def check_manuals(prefix):
    for command in ["querentd", *commands_of("querent"), *commands_of("querentd contest")]:
        program, *words = command.split()
        flags = set(re.findall(r"--[a-z][a-z-]+", run(BIN / program, *words, "--help").stdout))
        page = run("man", "--nh", "-M", prefix / "share/man", command.replace(" ", "-"), env={"LC_ALL": "C"})
        assert flags and flags <= set(re.findall(r"--[a-z][a-z-]+", page.stdout)), command


def check_installation(prefix, server, env):
    check_programs(prefix)
    check_pages(prefix)
    check_library(prefix, server, env)
    check_arena(prefix, env)
    check_manuals(prefix)
    assert (prefix / "share/bash-completion/completions/querent").exists()


def settings_for(prefix):
    return {
        "PKG_CONFIG_PATH": prefix / "lib/pkgconfig",
        "CMAKE_PREFIX_PATH": prefix,
        "PYTHONPATH": prefix / "lib/python3/dist-packages",
    }


@pytest.fixture
def server():
    with Server() as started:
        yield started


def test_the_deb_installs_and_is_removed_whole(server):
    [package] = PACKAGES.glob("*.deb")
    depends = run("dpkg-deb", "--field", package, "Depends").stdout
    for library in (
        "libuv1",
        "libcjson1",
        "libglib2.0",
        "libssl3",
        "libcgraph6",
        "libexpat1",
        "libmicrohttpd",
    ):
        assert library in depends
    assert not Path("/usr/bin/querent").exists(), "this test would remove the installed Querent"
    run("dpkg", "--install", package)
    try:
        check_installation(Path("/usr"), server, {})
    finally:
        run("dpkg", "--purge", "querent")
    assert not Path("/usr/bin/querent").exists() and not Path("/usr/share/doc/querent").exists()


def test_the_tarball_runs_anywhere_on_its_own_libraries(server, tmp_path):
    [package] = PACKAGES.glob("*.tar.gz")
    run("tar", "xf", package)
    prefix = Path(package.name.removesuffix(".tar.gz")).rename(tmp_path / "moved")
    for binary in ("bin/querent", "bin/querentd", "lib/libquerent.so"):
        loaded = dict(re.findall(r"(\S+) => (\S+)", run("ldd", prefix / binary).stdout))
        outside = {name for name, path in loaded.items() if not path.startswith(str(prefix))}
        assert "libcjson.so.1" in loaded and outside <= {"libc.so.6", "libm.so.6", "libresolv.so.2"}
    assert list(prefix.glob("lib/querent/libmicrohttpd.so.*")) and list(
        prefix.glob("lib/querent/libgnutls.*")
    )
    check_installation(prefix, server, settings_for(prefix))


def test_plain_cmake_builds_from_a_git_url(server, tmp_path):
    prefix = tmp_path / "prefix"
    run("git", "clone", ROOT.as_uri(), "source")
    run("cmake", "-S", "source", "-B", "build", "-DQUERENT_TESTS=OFF")
    run("cmake", "--build", "build", "--parallel", os.cpu_count(), timeout=BUILD_PATIENCE)
    run("cmake", "--install", "build", "--prefix", prefix)
    shutil.rmtree("source")
    shutil.rmtree("build")
    check_installation(prefix, server, settings_for(prefix))


def test_pip_installs_the_python_client_from_a_git_url(server):
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
    url = f"git+{ROOT.as_uri()}#subdirectory=client/python"
    run("venv/bin/python", "-m", "pip", "install", "--no-index", "--no-build-isolation", url)
    assert list(Path("venv").glob("lib/*/site-packages/querent/py.typed"))
    example = shutil.copy(ROOT / "examples/learners/lstar.py", ".")
    run("venv/bin/python", example, "dfa/random:n=9,k=2", env={"QUERENT_SERVER": server.address})
