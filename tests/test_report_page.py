"""report.html in headless Chromium."""

import json
import os
import shutil
import subprocess

import pytest
from harness import ROOT, STOKER
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

pytestmark = pytest.mark.slow

MB = 2**20
MARKUP = '</script><img src=x onerror="window.ran=1"><!--/*DATA*/'
SOURCE = """\
def daily_totals(spark, day):
    orders = spark.read.option("password", "hunter2").table("orders")
    recent = orders.where(orders.day >= day - 30)
    recent.persist()
    totals = recent.groupBy("customer").sum("amount")
    return totals.join(recent, "customer")
"""


def create_finding(kind, severity, test, message, **fields):
    return {
        "kind": kind,
        "severity": severity,
        "test": test,
        "message": message,
        "fix": "Call unpersist() after the last use.",
        "fingerprint": kind,
        "count": 1,
        "collateral": [],
        "evidence": [],
        "growth": [],
    } | fields


def get_test_name(index):
    return f"test_orders.py::test_daily[{index}]"


def create_report(test_count, findings, complete=True):
    """Two JVMs, each with a heap that climbs to its limit."""
    tests_per_jvm = max(1, test_count // 2)
    jvm = {
        "tool": "pytest",
        "sparkVersion": "4.1.4",
        "javaVersion": "17",
        "heapLimit": 1024 * MB,
        "heapReason": "set by spark.driver.memory",
        "changedSettings": {"spark.ui.enabled": "false", "spark.fs.secret": "hunter2"},
    }
    tests = [
        {
            "name": get_test_name(i),
            "jvm": str(i // tests_per_jvm),
            "outcome": "failed" if i == tests_per_jvm - 1 else "passed",
            "millis": 100 + i * 7919 % 3000,
            "jobs": i % 9,
            "cachedBytes": (i % tests_per_jvm) * 700 * MB // tests_per_jvm,
            "heapBytes": (150 + i * 37 % 40) * MB + (i % tests_per_jvm) * 800 * MB // tests_per_jvm,
        }
        for i in range(test_count)
    ]
    return {
        "schemaVersion": 1,
        "findings": findings,
        "notes": [],
        "complete": complete,
        "jvms": [jvm | {"id": "0"}, jvm | {"id": "1"}] if test_count else [],
        "tests": tests,
    }


def create_reports():
    location = {"file": "orders.py", "line": 4}
    leak = create_finding(
        "cache-leak", "warning", get_test_name(3), "71 MB stayed cached.", location=location
    )
    heap_exhaustion = [
        leak | {"count": 12, "bytes": 852 * MB},
        create_finding(
            "broadcast-demoted", "warning", get_test_name(45), "A 600 MB broadcast did not fit."
        ),
        create_finding(
            "plan-explosion",
            "warning",
            get_test_name(50),
            "It doubles.",
            growth=[4, 8, 16, 32, 5, 9],
        ),
        create_finding(
            "jvm-died",
            "error",
            get_test_name(29),
            "The heap of 1 GB ran out.",
            evidence=[{"text": "676 MB cached at orders.py:4"}],
            collateral=[get_test_name(30)],
        ),
    ]
    markup = create_report(
        2, [create_finding("jvm-died", "error", MARKUP, MARKUP, collateral=[MARKUP])]
    )
    markup["tests"][0]["name"] = MARKUP
    markup["notes"] = [MARKUP]
    return {
        "heap_exhaustion": create_report(60, heap_exhaustion),
        "large": create_report(
            20_000, [leak | {"test": get_test_name(i)} for i in range(0, 20_000, 100)]
        ),
        "markup": markup,
        "incomplete": create_report(0, [], complete=False),
    }


@pytest.fixture(scope="module")
def report_directory(tmp_path_factory):
    project = tmp_path_factory.mktemp("project")
    (project / "orders.py").write_text(SOURCE)
    files = []
    for key, content in create_reports().items():
        files.append(project / key / "report.json")
        files[-1].parent.mkdir()
        files[-1].write_text(json.dumps(content))
    jar = STOKER[-1]
    subprocess.run(["java", "-cp", jar, ROOT / "tests/Republish.java", *files], check=True)
    return project


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.fail("Install chromium and chromedriver; on Debian, chromium-driver has both.")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync" + " no-sandbox" * (os.geteuid() == 0)
    for flag in [*flags.split(), f"user-data-dir={tmp_path_factory.mktemp('profile')}"]:
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


@pytest.fixture
def open_page(browser, report_directory):
    def open_page(key, width=1200, scheme="light"):
        browser.execute_cdp_cmd(
            "Emulation.setDeviceMetricsOverride",
            {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False},
        )
        browser.execute_cdp_cmd(
            "Emulation.setEmulatedMedia",
            {"features": [{"name": "prefers-color-scheme", "value": scheme}]},
        )
        browser.get((report_directory / key / "report.html").as_uri())
        if find_elements(browser, "#heap"):
            WebDriverWait(browser, 60, 0.05).until(lambda _: find_elements(browser, "#heap-chart"))
        return browser

    yield open_page
    # A script error, or a request that the page's policy blocked.
    assert browser.get_log("browser") == []


def find_elements(page, css):
    return page.find_elements(By.CSS_SELECTOR, css)


def get_texts(page, css):
    return [element.get_property("textContent") for element in find_elements(page, css)]


def test_findings_come_first_with_their_source_and_fix(open_page):
    page = open_page("heap_exhaustion")

    assert get_texts(page, "h1") == ["1 error, 3 warnings in 60 tests."]
    assert get_texts(page, "h2")[0] == "Findings"
    assert get_texts(page, ".finding .kind")[:2] == ["jvm-died", "cache-leak"]
    assert get_texts(page, ".source .highlighted") == ["    recent.persist()"]
    assert "unpersist()" in get_texts(page, ".fix")[1]


def test_no_file_contains_a_secret(report_directory):
    files = list((report_directory / "heap_exhaustion").iterdir())

    assert len(files) == 4
    assert not [file for file in files if "hunter2" in file.read_text()]


def test_charts_mark_findings_and_show_plan_sizes(open_page):
    page = open_page("heap_exhaustion")

    assert [mark.get_attribute("aria-label") for mark in find_elements(page, "#heap-chart a")] == [
        f"Leak in {get_test_name(3)}",
        f"Crash in {get_test_name(29)}",
        f"Broadcast in {get_test_name(45)}",
    ]
    heights = [bar.rect["height"] for bar in find_elements(page, ".bars div")]
    assert [round(32 * height / max(heights)) for height in heights] == [4, 8, 16, 32, 5, 9]


def test_works_by_keyboard(open_page):
    page = open_page("heap_exhaustion")

    find_elements(page, "#heap-chart")[0].send_keys(Keys.HOME, Keys.RIGHT)
    assert get_texts(page, ".readout")[0].startswith(
        f"{get_test_name(1)}passed · heap 214 MB of 1 GB"
    )

    find_elements(page, "input")[0].send_keys("DAILY[1", Keys.TAB)
    assert get_texts(page, "#test-count") == ["11 of 60 tests"]

    find_elements(page, "th button")[4].send_keys(Keys.ENTER)
    assert get_texts(page, "td:first-child")[0] == get_test_name(19)
    page.switch_to.active_element.send_keys(Keys.SPACE)
    assert get_texts(page, "td:first-child")[0] == get_test_name(1)


def test_markup_in_user_text_is_escaped(open_page):
    page = open_page("markup")

    assert get_texts(page, ".message") == get_texts(page, ".aside") == [MARKUP]
    assert MARKUP in get_texts(page, "#tests")[0]
    assert not find_elements(page, "img")
    assert page.execute_script("return window.ran") is None


def test_an_incomplete_run_is_not_shown_as_clean(open_page):
    page = open_page("incomplete")

    assert get_texts(page, "h1")[0].startswith("Incomplete")
    assert not find_elements(page, ".clean")


def test_fits_a_phone_and_follows_the_colour_scheme(open_page):
    colours = set()
    for scheme in ("light", "dark"):
        page = open_page("heap_exhaustion", width=360, scheme=scheme)
        assert page.execute_script("return document.documentElement.scrollWidth") <= 360
        colours.add(find_elements(page, "body")[0].value_of_css_property("background-color"))

    assert len(colours) == 2


def test_a_large_report_renders_few_nodes_and_links_to_every_finding(open_page):
    page = open_page("large")

    assert page.execute_script("return document.querySelectorAll('*').length") < 2000
    find_elements(page, "input")[0].send_keys("[19900]")
    assert get_texts(page, "td:first-child") == [f"{get_test_name(19900)}cache-leak"]
    find_elements(page, "td a")[0].click()
    assert get_test_name(19900) in get_texts(page, ".finding:target")[0]
