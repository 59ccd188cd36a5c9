"""The report and its plots, against the rows and in a real browser."""

import html
import json
import math
import os
import re
import statistics
from xml.etree import ElementTree

import pytest
from harness import need, run
from sweeps import swept

ODD_NAME = "<img src=x onerror=alert(1)> 50%_&"
PLAN = {
    "name": "</title><script>alert(1)</script>",
    "learners": [{"learner": "mm", "name": ODD_NAME}, "meq", "lstar"],
    "targets": ["monotone-read-once/random"],
    "sizes": [4, 6, 8, 24],
    "strategies": ["first", "random"],
    "seeds": 3,
    "budget": {"mq": 2000},
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    return folder / "out", swept(folder, PLAN)


def slope(rows, learner, sizes):
    its = [row for row in rows if (row["learner"], row["strategy"]) == (learner, "first")]
    means = [statistics.mean(row["queries"] for row in its if row["n"] == n) for n in sizes]
    return statistics.linear_regression([math.log(n) for n in sizes], [math.log(m) for m in means]).slope


def test_a_cell_that_was_cut_short_is_marked_and_not_fitted(results):
    out, rows = results
    assert {(row["learner"], row["n"]) for row in rows if row["outcome"] == "budget"} == {("meq", 24)}
    plot = ElementTree.parse(out / "plots/monotone-read-once-random-first.svg").getroot()
    texts = [element.text for element in plot.iter()]
    assert f"meq, slope {slope(rows, 'meq', [4, 6, 8]):.2f}" in texts
    assert f"{ODD_NAME}, slope {slope(rows, ODD_NAME, [4, 6, 8, 24]):.2f}" in texts
    classes = [element.get("class") for element in plot.iter()]
    assert [classes.count(name) for name in ("point", "cut", "bound", "counting")] == [7, 1, 2, 1]
    assert "spread" in classes
    finals = [row["queries"] for row in rows if (row["learner"], row["n"]) == (ODD_NAME, 24)]
    assert [e.text for e in plot.iter() if e.get("class") == "end"] == [f"{statistics.mean(finals):.0f}"]


def test_a_learner_has_one_colour_in_every_grid(tmp_path):
    grids = [{"learners": ["mm", "rp"]}, {"learners": ["rp", "meq"]}]
    swept(tmp_path, {"targets": ["monotone-read-once/random"], "sizes": [4, 6], "grids": grids})
    points = re.findall(
        r'class="point"[^>]*fill="(#\w+)"[^>]*><title>(\w+),', (tmp_path / "out/report.html").read_text()
    )
    assert len(points) == 8 and len(set(points)) == len(dict(points)) == 3


def test_targets_of_one_size_have_no_column_for_it(tmp_path):
    (row,) = swept(tmp_path, {"learners": ["rp"], "targets": ["read-once/random:n=4"]})
    assert f"read-once/random:n=4 & rp & {row['rp']} \\\\" in (tmp_path / "out/tables.tex").read_text()


def test_the_latex_table_is_escaped(results):
    out, rows = results
    latex = (out / "tables.tex").read_text()
    assert r"\textless{}img src=x onerror=alert(1)\textgreater{} 50\%\_\& & 24 & " in latex
    assert rf"\dag{{}} ({slope(rows, 'meq', [4, 6, 8]):.2f})" in latex


PROBE = """<!doctype html><body><iframe src="out/report.html" width="380" height="600"></iframe><script>
onload = () => {
  const page = frames[0].document, all = (what) => [...page.querySelectorAll(what)];
  const inside = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
  document.body.textContent = "PROBE" + JSON.stringify({
    title: page.querySelector("h1").textContent,
    foreign: all("script, img, link, iframe, [src]").length +
      frames[0].performance.getEntriesByType("resource").length,
    plots: all("svg").filter((svg) => svg.getBoundingClientRect().height > 200).length,
    clipped: all("svg text, svg path")
      .filter((e) => !inside(e.getBoundingClientRect(), e.closest("svg").getBoundingClientRect())).length,
    overflow: page.documentElement.scrollWidth > page.documentElement.clientWidth,
    versus: all(".versus tr").map((row) => [...row.cells].map((cell) => cell.textContent)),
    failures: all(".failures tbody tr").length,
    skipped: all(".skipped tbody tr").map((row) => row.cells[0].textContent),
  }) + "PROBE";
};
</script>"""


def test_the_report_in_a_narrow_browser(results, tmp_path):
    out, rows = results
    (out.parent / "probe.html").write_text(PROBE)
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-sync --disable-component-update --allow-file-access-from-files --dump-dom"
    flags += " --no-sandbox" if os.geteuid() == 0 else ""
    page = run(
        need("chromium"), *flags.split(), f"--user-data-dir={tmp_path}", (out.parent / "probe.html").as_uri()
    )
    seen = json.loads(html.unescape(re.search("PROBE(.*)PROBE", page.stdout)[1]))
    versus = seen.pop("versus")
    assert seen == {
        **{"title": PLAN["name"], "foreign": 0, "plots": 2, "clipped": 0, "overflow": False},
        **{"failures": 6, "skipped": ["lstar"]},
    }
    mean = statistics.mean(row["queries"] for row in rows if (row["learner"], row["n"]) == (ODD_NAME, 24))
    assert versus[0] == ["Target", "Learner", "n", "first", "random"]
    assert versus[1][1:4] == [ODD_NAME, "24", f"{mean:,.0f} ({slope(rows, ODD_NAME, PLAN['sizes']):.2f})"]
    assert "†" in versus[2][3]
