"""Follows a page of docs/ as a reader would."""

import os
import re

from harness import BIN, ROOT, run

BLOCK = re.compile(r"(?:^`([^`\n]+)`:\n\n)?^```(\w*)\n(.*?)^```", re.M | re.S)


def text_of(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


def follow(page, folder, env=None, wanted=lambda script: True):
    """Saves each block that has a file's name before it, and runs the `sh` and `console` blocks.

    In a console block's output, ... stands for anything. Gives the number of blocks that ran.
    """
    settings = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", **(env or {})}
    ran = 0
    for name, language, text in BLOCK.findall(text_of(page)):
        if name:
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        elif language in ("sh", "console") and wanted(text):
            script, _, shown = text[2:].partition("\n") if language == "console" else (text, "", "...")
            output = run("bash", "-eo", "pipefail", "-c", script, cwd=folder, env=settings).stdout
            assert re.fullmatch(".*".join(map(re.escape, shown.split("..."))), output, re.S), output
            ran += 1
    return ran
