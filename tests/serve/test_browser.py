import re

import pytest
from playwright.sync_api import expect

from tests.serve import sample
from tests.serve.sample import MARKUP, STACK, TRACEBACK, hosting
from tests.support import REPO

DIFF = f"{REPO}/by/version/1.0.0-to-1.1.0/"

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def roots(server, site):
    with hosting(site.parent.parent) as host:
        yield {"server": server, "static": host + "team/errors/", "disk": site.as_uri() + "/"}


@pytest.fixture(scope="module")
def tab(browser, server):
    tab = browser.new_context(base_url=server, permissions=["clipboard-read", "clipboard-write"]).new_page()
    tab.faults, tab.loaded = [], []
    tab.on("pageerror", lambda error: tab.faults.append(error))
    tab.on("console", lambda message: tab.faults.append(message.text))
    tab.on("request", lambda request: tab.loaded.append(request.url))
    return tab


@pytest.fixture
def page(tab, roots):
    """Fails its test if a script fails, or if anything is blocked, missing or loaded from elsewhere."""
    tab.faults, tab.loaded = [], []
    tab.set_viewport_size({"width": 1280, "height": 800})
    yield tab
    assert tab.faults == []
    assert all(url.startswith(tuple(roots.values())) for url in tab.loaded)


def text_of(page):
    return " ".join(page.inner_text("main").split())


def test_a_page_has_every_part_in_order(page, path_of, line_of):
    record = line_of(STACK)["record"]
    page.goto(path_of(STACK))
    parts = [
        *(f"{REPO} · error · GridError", STACK, "Error message", record["errorMessage"]),
        *("What it means", "Rows of a stack", "Source", f"Thrown at gridkit/_grid.py:{record['lineNumber']}"),
        *("def stack(grids):", f"View on GitHub (pinned to {record['analyzedSha'][:10]})"),
        *("Solutions", "Pad the", "Crop the", "Example fix", "Before", sample.RAISED, "After"),
        *("Defensive patterns", "Strategy: validation", "Validate before calling", "assert len("),
        *("def is_grid", "except gridkit.GridError", "Prevention", "Make every grid"),
        *("When it happens", "Trigger:", "Common situations:"),
        *("Condition", "grid.columns != grids[0].columns", "Public APIs", "gridkit.stack(grids)"),
        *("Tests", "test_stack_needs_equal_widths", "Versions", "1.0.0 to 1.1.0"),
        *("Related errors", sample.REWORDED, f"Data as JSON: /api/errors/{record['id']}", "Report an issue"),
    ]
    rest = text_of(page)
    for part in parts:
        assert part in rest
        rest = rest.partition(part)[2]
    assert [line.split()[0] for line in page.locator(".window mark").all_inner_texts()] == ["raise"]
    expect(page.locator(".after mark")).to_have_text([sample.AFTER.splitlines()[1]])
    assert page.locator(".contents a").all_inner_texts() == page.locator("h2").all_inner_texts()
    page.click(".after button")
    assert page.evaluate("navigator.clipboard.readText()") == sample.AFTER + "\n"


def test_empty_sections_are_left_out(page, path_of):
    page.goto(path_of(sample.FORMAT))
    assert page.locator("h2, h3").all_inner_texts() == [
        *("Error message", "What it means", "Source", "When it happens"),
        *("Condition", "Public APIs that reach it", "Versions"),
    ]


@pytest.mark.parametrize(
    ("message", "writer", "verdicts"),
    [
        (sample.FORMAT, "No model wrote it", []),
        (sample.SIZE, "written by a model (tiny-<b>model</b>)", ["Not run."]),
        (sample.INDEX, "a note (model-written)", ["Not run. It needs a TPU"]),
        (sample.TILES, "a note (model-written)", ["Failed on gridkit 1.1.0. before raised nothing"]),
        (STACK, "a note (model-written)", ["Proven on gridkit 1.1.0. The first program raises"]),
    ],
)
def test_a_page_says_who_wrote_it_and_what_was_run(page, path_of, message, writer, verdicts):
    page.goto(path_of(message))
    assert writer in page.inner_text("footer")
    expect(page.locator(".verdict")).to_have_text([re.compile(re.escape(verdict)) for verdict in verdicts])
    assert ("Proven" in page.inner_text(".badges")) == (message == STACK)


@pytest.mark.parametrize("message", [sample.REWORDED, STACK])
def test_a_page_labels_a_lowered_fix_and_another_versions_text(page, path_of, message):
    page.goto(path_of(message))
    labelled = message == sample.REWORDED
    assert page.inner_text(".before samp") == sample.RAISED
    assert ("Text written for gridkit 1.0.0" in page.inner_text(".badges")) == labelled
    assert ("only traced or lowered" in page.inner_text(".verdict")) == labelled
    assert ("runs to the end" in page.inner_text(".verdict")) != labelled


def test_a_search_result_has_those_labels(page):
    page.goto("?q=ValueError: Need at least one non-empty grid to stack")
    expect(page.locator("#results li").first).to_contain_text(re.compile("only lowered.*written for 1.0.0"))


def test_markup_stays_text(page, path_of):
    def check():
        assert MARKUP in text_of(page)
        assert page.locator("main img, body script, [onclick], a[href^=javascript], footer b").count() == 0

    for path in (path_of(sample.LABEL), path_of(sample.SIZE), DIFF, f"{REPO}/by/module/gridkit.markup/", ""):
        page.goto(path)
        if not path:
            page.fill("#paste", f"ValueError: Refusing the label {MARKUP} given as {MARKUP}")
            expect(page.locator(".matches dd")).to_have_text(MARKUP)
        check()


@pytest.mark.parametrize("where", ["server", "static", "disk"])
def test_a_pasted_traceback_leads_to_its_page(page, roots, where, path_of):
    front = roots[where] + ("index.html" if where == "disk" else "")
    page.goto(front)
    page.fill("#paste", "ZeroDivisionError: division by zero")
    expect(page.locator("#results")).to_contain_text("No match")
    page.fill("#paste", "ValueError: Need at least one grid to stack")
    expect(page.locator("#results")).to_contain_text("In 1.0.0 it read: Need at least one grid to stack")
    page.fill("#paste", "gridkit.load")
    expect(page.locator("#results a")).to_have_text(["gridkit.load"])
    page.fill("#paste", TRACEBACK)
    expect(page.locator(".matches > li:first-child dd")).to_have_text(["12", "34"])
    expect(page.locator(".matches small").first).to_contain_text("Example proven")
    page.click(".matches > li:first-child > a")
    expect(page.locator("h1")).to_contain_text(STACK)
    assert page.url.startswith(roots[where] + path_of(STACK))


PASTES = [
    TRACEBACK,
    "".join(f"2031-05-06 07:08:09 worker | \x1b[31m{line}\x1b[0m\r\n" for line in TRACEBACK.splitlines()),
    "E       IndexError: Row index must be an int, not str",
    "A grid needs a positive size, got 0 by 4",
    "GridError: A grid holds at most 1000000\ncells. Split it into tiles.",
    "ValueError: Unknown grid file format: notes.txt",
    "KeyError: 'grid'",
]


def test_the_static_search_agrees_with_the_servers(page, roots, client):
    page.goto(roots["static"] + "?q=Cannot+stack+grids+of+widths+1+and+2")
    expect(page.locator(".matches")).to_contain_text(STACK)

    def firsts(answers):
        return [[match["id"] for match in answer["matches"][:1]] for answer in answers]

    in_browser = firsts(page.evaluate("pastes => pastes.map(paste => raisebookLookups[0](paste, 5))", PASTES))
    assert in_browser == firsts(client.post("api/search", content=paste).json() for paste in PASTES)
    assert list(map(len, in_browser)) == [1] * 6 + [0]


def test_browsing_from_the_front_page(page):
    page.goto("")
    page.click(".cards >> text=By API")
    page.fill(".filter", "STACK")
    expect(page.locator(".names a:visible")).to_have_text(["stack"])
    page.click(".names a:visible")
    expect(page.locator(".rows > li").first).to_contain_text(STACK)
    page.click(".masthead >> text=Changes")
    page.click("text=1.0.0 → 1.1.0")
    expect(page.locator("h2")).to_have_text(
        ["Removed", "Reworded", "Class changed", "Condition changed", "Added"]
    )
    page.fill(".filter", "at least one")
    expect(page.locator("h2:visible")).to_have_text(["Reworded"])
    assert "non-empty" in page.text_content("ins")


def test_nothing_is_wider_than_a_phone(page, path_of):
    page.set_viewport_size({"width": 340, "height": 700})
    for path in (
        "",
        path_of(STACK),
        path_of(sample.SIZE),
        DIFF,
        f"{REPO}/by/api/",
        f"{REPO}/by/class/valueerror/",
    ):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, path


def test_the_colours_follow_the_system(page):
    page.goto("")
    for scheme, paper in (("dark", "rgb(17, 20, 27)"), ("light", "rgb(255, 255, 255)")):
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("body")).to_have_css("background-color", paper)
