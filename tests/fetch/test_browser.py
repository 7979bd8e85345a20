"""Rendering, in Chromium."""

import shutil

import pytest

from support.web import Reply, Site, redirect
from support.zygote import QuickShell

pytest.importorskip("playwright")
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")

SHELL = '<title>App</title><div id="root"></div><script src="/app.js"></script>'
CALL = """<h1>ROBO 2031: 5th International Conference on Robots</h1><p>Lisbon, Portugal, 5-7 October 2031</p>
<h2>Call for Papers</h2><p>We invite submissions of original papers.</p>
<h2>Important dates</h2><ul><li>Submission deadline: 1 May 2031<li>Notification: 1 July 2031</ul>"""
SCRIPT = """
fetch("/moved").then(reply => reply.text()).then(html => root.innerHTML = html);
for (const url of ["OTHER/direct", "/to-other", "/private/x"]) fetch(url, {mode: "no-cors"}).catch(() => {});
fetch("/write", {method: "POST"}).catch(() => {});
new Image().src = "/picture.png";
new WebSocket("OTHER/socket".replace("http", "ws"));
new Worker(URL.createObjectURL(new Blob(['fetch("OTHER/worker")'])));
navigator.sendBeacon("OTHER/beacon");
window.open("OTHER/window");
"""


def crawl(tmp_path, site, *more):
    # A container may not let Chromium build its sandbox.
    launch = 'PLAYWRIGHT_LAUNCH_OPTIONS={"chromium_sandbox": false}'
    seeds = [part for path in ("/", "/challenge", "/plain") for part in ("--seeds", site.url(path))]
    shell = QuickShell(tmp_path)
    output = shell.run("crawl", "cfp", *seeds, "--summary", "-s", "DOWNLOAD_DELAY=0", "-s", launch, *more)
    return shell, output.stdout + output.stderr


@pytest.fixture
def sites():
    with Site(address="127.0.0.2") as other, Site() as site:
        site.pages.update(
            {
                "/robots.txt": "User-agent: *\nDisallow: /private",
                "/": Reply(SHELL, headers={"ETag": '"same"'}),
                "/app.js": Reply(SCRIPT.replace("OTHER", other.url("")), headers={"Content-Type": "text/javascript"}),
                "/moved": redirect("/call"),
                "/call": CALL,
                "/to-other": redirect(other.url("/redirected")),
                "/challenge": '<title>Just a moment...</title><div id="root"></div><script src="/solve.js"></script>',
                "/plain": f"<p>{'Some words about gardens. ' * 40}</p><script src='/plain.js'></script>",
            }
        )
        yield site, other


def test_only_shells_are_rendered_and_the_browser_obeys_the_guards(tmp_path, sites):
    site, other = sites
    shell, _ = crawl(tmp_path, site)
    assert [(row["url"], row["deadline"]) for row in shell.export("cfp")] == [(site.url(), "2031-05-01")]
    assert sorted(site.paths) == ["/", "/app.js", "/call", "/challenge", "/moved", "/plain", "/to-other"]
    assert other.log == []
    site.pages["/"] = lambda hit: Reply("", 304) if "if-none-match" in hit.headers else SHELL
    site.pages["/call"] = CALL.replace("1 May", "9 May")
    crawl(tmp_path, site, "--refresh")
    assert [row["deadline"] for row in shell.export("cfp")] == ["2031-05-09"]
    assert all(hit.headers["user-agent"].startswith("webclass/") for hit in site.log)


def test_a_script_that_never_ends_leaves_a_shell(tmp_path, sites):
    site, _ = sites
    site.pages["/app.js"] = Reply("const end = Date.now() + 60000; while (Date.now() < end);")
    shell, output = crawl(tmp_path, site, "-s", "DOWNLOAD_TIMEOUT=2")
    assert {row["url"]: row["kind"] for row in shell.export("pages")}[site.url()] == "shell"
    assert "until a script runs" in output


def test_explain_renders_a_page_that_is_not_stored(tmp_path, sites):
    shell = QuickShell(tmp_path)
    shell.run("init", ".")
    with (tmp_path / "webclass_settings.py").open("a") as settings:
        settings.write("DOWNLOAD_DELAY = 0\nPLAYWRIGHT_LAUNCH_OPTIONS = {'chromium_sandbox': False}\n")
    assert "deadline = 2031-05-01" in shell.run("explain", sites[0].url()).stdout
    assert not list(tmp_path.glob("*.db"))
