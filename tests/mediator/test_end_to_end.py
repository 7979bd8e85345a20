"""From a loopback site, through the real commands, to a mailbox, a calendar and Chromium."""

import re
import shutil
from datetime import date, timedelta

import pytest
import vobject

from support.web import Site, redirect
from support.zygote import QuickShell

DEADLINE = date.today() + timedelta(40)
QUESTION = "workshops on information retrieval in Europe with a deadline in the next 90 days"


def written(day):
    return f"{day.day} {day:%B %Y}"


def call(deadline):
    held = DEADLINE + timedelta(100)
    name = f"SIFT {held.year}: 4th Workshop on Information Retrieval for Archives"
    return f"""<title>{name}</title><h1>{name}</h1><p>{written(held)}, Porto, Portugal</p>
        <h2>Call for papers</h2><p>We invite submissions of original papers. Tags like &lt;script&gt; are text.</p>
        <h2>Topics of interest</h2><ul><li>Query logs</li><li>Digital libraries</li><li>Evaluation</li></ul>
        <h2>Important dates</h2><ul><li>Paper submission deadline: {written(deadline)}, 23:59 AoE</li>
        <li>Notification of acceptance: {written(DEADLINE + timedelta(45))}</li></ul>"""


def rules(pages):
    return f"<p>{'A long paragraph begins so. ' * 20}{pages} pages. No appendix.</p>"


def crawl(shell, *arguments):
    shell.run("crawl", "cfp", "-s", "DOWNLOAD_DELAY=0", "-s", "WEBCLASS_SEARCH=0", *arguments)


def test_a_moved_deadline_reaches_the_mailbox_once_and_moves_its_event(tmp_path, mailbox, run):
    def deadline_event():
        calendar = vobject.readOne(run("search", QUESTION, "--format", "ics").stdout)
        [event] = (each for each in calendar.vevent_list if each.summary.value.endswith(": deadline"))
        return event

    shell = QuickShell(tmp_path)
    with Site({"/": call(DEADLINE), "/rules": redirect("/rules/", 301), "/rules/": rules("Eight")}) as site:
        crawl(shell, "--seeds", site.url())
        run("watch", "add", QUESTION, "--email", "ana@uni.example")
        run("watch", "add", "--page", site.url("/rules"))
        crawl(shell)
        before = deadline_event()
        site.pages |= {"/": call(DEADLINE + timedelta(7)), "/rules/": rules("Ten")}
        crawl(shell, "--refresh")
        run("watch", "run")
    [message] = mailbox.messages
    assert f"deadline: {DEADLINE} 23:59 AoE → {DEADLINE + timedelta(7)} 23:59 AoE" in message.get_content()
    assert "- Eight pages.\n  + Ten pages." in message.get_content().replace("\r", "")
    after = deadline_event()
    assert (after.uid.value, after.dtstart.value) == (before.uid.value, before.dtstart.value + timedelta(7))
    assert int(after.sequence.value) > int(before.sequence.value)


@pytest.fixture
def page(tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("Chromium is not installed")
    shell = QuickShell(tmp_path)
    with Site({"/": call(DEADLINE)}) as site:
        crawl(shell, "--seeds", site.url())
    with shell.start("serve", "--port", 0) as server, playwright.sync_playwright() as driver:
        try:
            address = next(word for word in server.stdout.readline().split() if word.startswith("http"))
            tab, faults = driver.chromium.launch(executable_path=chromium).new_page(base_url=address), []
            tab.on("pageerror", lambda error: faults.append(error.message))
            tab.on("console", lambda message: faults.append(message.text))
            tab.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
            yield tab
            assert faults == []
        finally:
            server.terminate()


def test_a_researcher_asks_checks_corrects_and_labels_in_the_browser(page):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    page.goto("/")
    expect(page.locator(".countdown")).to_have_text(re.compile(r"^(39|4[012]) d \d+ h$"))
    page.keyboard.press("/")
    page.keyboard.type(QUESTION + "\n")
    page.get_by_role("link", name="Portugal").click()
    expect(page.locator(".facets [aria-current]")).to_contain_text("Portugal")
    page.get_by_role("link", name="SIFT").click()
    expect(page.locator("#deadline mark")).to_have_text(written(DEADLINE))

    page.get_by_label("Correct city").press("Enter")
    page.get_by_role("dialog").get_by_role("textbox", name="City").fill("Braga")
    page.keyboard.press("Enter")
    expect(page.locator("#city .value")).to_have_text("Braga")
    expect(page.get_by_label("Correct city")).to_be_focused()
    expect(page.locator("aside del")).to_have_text("Porto")

    page.locator("#deadline .quote").click()
    expect(page.locator(":target ~ mark").first).to_contain_text(written(DEADLINE))
    expect(page.locator("article")).to_contain_text("<script> are text")
    page.get_by_role("button", name="Right").click()
    expect(page.get_by_text("Labelled cfp content")).to_be_visible()

    page.set_viewport_size({"width": 360, "height": 740})
    for path in ("/", "/search?class=cfp", "/timeline", "/review", "/crawl"):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
    expect(page.get_by_text("harvest rate")).to_be_visible()
