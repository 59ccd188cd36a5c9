"""The leaderboard and the page on how to join, in Chromium."""

import os
import re
import shlex

import pytest
from contests import eventually, file_task, moment, task
from harness import QUERENT, dial, missing, need, run

ODD_NAME = "<img src=x onerror=alert(1)> & 'co'"
ROWS = (
    "return [...document.querySelectorAll('tbody tr')].map((row) => [...row.cells].map((c) => c.textContent))"
)


@pytest.fixture(scope="module")
def chromium():
    try:
        from selenium import webdriver
        from selenium.webdriver.chrome.service import Service
    except ImportError:
        missing("selenium")
    options = webdriver.ChromeOptions()
    options.binary_location = need("chromium")
    flags = "--headless=new --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-sync --disable-component-update" + (" --no-sandbox" if os.geteuid() == 0 else "")
    for flag in flags.split():
        options.add_argument(flag)
    with webdriver.Chrome(service=Service(need("chromedriver")), options=options) as browser:
        yield browser


class Page:
    def __init__(self, browser, url, width=1280, height=720):
        self.browser, self.script = browser, browser.execute_script
        browser.get("about:blank")
        browser.get_log("browser")
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        browser.get(url)
        eventually(lambda: self.text("#time"))

    def text(self, selector):
        return self.script("return document.querySelector(arguments[0]).innerText", selector)

    def count(self, selector):
        return self.script("return document.querySelectorAll(arguments[0]).length", selector)

    def assert_sound(self):
        assert self.script("return document.documentElement.scrollWidth <= innerWidth")
        assert self.count("img, body script") == 0
        assert self.browser.get_log("browser") == []


def test_the_board_follows_the_contest_live(cup, chromium):
    cup.write(file_task(), file_task("g"), name="</title><b>Cup", end=moment(3600)).serve()
    cup.enrol(["ada", ODD_NAME])
    page = Page(chromium, cup.url)
    assert page.text("h1") == chromium.title == "</title><b>Cup"
    assert page.text("#phase") == "Time left" and re.fullmatch(r"(00:5\d:\d\d|01:00:0\d)", page.text("#time"))
    cup.solve(ODD_NAME, mqs=9)
    cup.solve("ada", "g", mqs=29)
    cup.solve("ada", h="0")
    due = [["1", ODD_NAME, "50.0", "–", "50.00"], ["2", "ada", "0.0", "25.0", "25.00"]]
    eventually(lambda: page.script(ROWS) == due)
    top, second = page.script(
        "return [...document.querySelectorAll('.line')].map((l) => l.getBBox().height)"
    )[::-1]
    assert top == pytest.approx(2 * second)
    page.assert_sound()

    cup.update(freeze=moment(0))
    cup.solve(ODD_NAME, "g")
    cup.do("end")
    eventually(lambda: page.text("#time") == "Finished")
    assert "Frozen" in page.text("#notice") and page.script(ROWS) == due
    cup.do("reveal")
    eventually(lambda: page.script(ROWS)[0][-1] == "140.91")
    assert page.count("#reveal:not([hidden])") == 1
    cup.server.stop()
    eventually(lambda: "No connection" in page.text("#notice"))


@pytest.mark.parametrize("tasks", [3, 12])
@pytest.mark.parametrize("size", [(360, 740), (1024, 768), (1920, 1080)])
def test_a_crowded_board_fits_a_phone_and_a_projector(cup, chromium, size, tasks):
    cup.write(*(file_task(f"task-{k}") for k in range(tasks))).serve()
    cup.enrol(["W" * 64, *(f"team {k}" for k in range(299))])
    for k in range(tasks):
        cup.solve("W" * 64, f"task-{k}")
    eventually(lambda: cup.public()["standings"][0]["score"] > 90 * tasks)
    page = Page(chromium, cup.url, *size)
    page.assert_sound()
    boxes = "[...document.querySelectorAll('tbody tr:first-child :is(.rank, .task span, .total), svg')]"
    assert page.script(f"""return {boxes}.every((box) => box.scrollWidth <= box.clientWidth
        && box.getBoundingClientRect().width > 20 && box.getBoundingClientRect().top < innerHeight)""")
    assert page.count("tbody tr") == 300
    chromium.find_element("id", "find").send_keys("TEAM 123")
    assert [row[1] for row in page.script(ROWS)] == ["team 123"]


def test_a_projector_pages_through_by_itself(cup, chromium):
    cup.write(task(), start=moment(90000)).serve().enrol([f"team {k}" for k in range(60)])
    faster = "{ const real = setInterval; setInterval = (work, time) => real(work, time / 30); }"
    added = chromium.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": faster})
    page = Page(chromium, cup.url + "?cycle")
    chromium.execute_cdp_cmd("Page.removeScriptToEvaluateOnNewDocument", added)
    assert page.text("#phase") == "Starts in" and page.text("#time").startswith("1d ")
    eventually(lambda: page.script("return scrollY > innerHeight"))
    eventually(lambda: page.script("return scrollY == 0"))


def test_the_join_pages_commands_work(cup, chromium):
    zulu = task("z", "dfa/random:n=9", scoring="accuracy", budget={"mq": 77}, description=ODD_NAME)
    cup.write(task("warm up", "secret.json"), zulu).serve(listen="tls:127.0.0.1:0")
    page = Page(chromium, cup.url + "join", 360, 740)
    page.assert_sound()
    for fact in (ODD_NAME, "at most 77", "2000 points from uniform:min=0,max=30", cup.public()["commitment"]):
        assert fact in page.text("main")

    def follow(selector):
        commands = page.text(selector).replace("YOUR_TOKEN", cup.token("ada"))
        script = f'querent() {{ {shlex.quote(str(QUERENT))} "$@"; }}\n{commands}'
        return run(
            "sh", "-ec", script, cwd=cup.folder, env=cup.environment() if selector == "#check" else {}
        ).stdout

    assert "Correct" in follow("#setup")
    cup.do("end")
    (cup.folder / "reveal.json").write_text(cup.do("reveal"))
    assert "verified" in follow("#check")


def test_health_metrics_and_other_methods(cup):
    cup.write(file_task()).serve().solve("ada", mqs=5)
    assert cup.get("healthz") == "ok\n"
    lines = cup.get("metrics").splitlines()
    samples = dict(line.split() for line in lines if not line.startswith("#"))
    assert (samples['querent_queries_total{kind="mq"}'], samples["querent_teams"]) == ("5", "1")
    assert {name.split("{")[0] for name in samples} == {line.split()[2] for line in lines if "# TYPE" in line}
    with dial(cup.url.split("/")[2]) as connection:
        connection.sendall(b"POST /standings.json HTTP/1.1\r\nHost: cup\r\nContent-Length: 0\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 405")
