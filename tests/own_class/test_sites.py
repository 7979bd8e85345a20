"""A class that has only its names, on whole sites: crawled, taught and redesigned as a user would see it."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest

from support.web import Site

SITE = "https://board.example"
JOBS = [
    ("Baker", "Rye & Co", "Porto", 3),
    ("Welder", "Northyard", "Bergen", 14),
    ("Baker", "Crumb", "Ghent", 15),
    ("Archivist", "Old Mill Trust", "Leeds", 20),
    ("Pilot", "Skerry Air", "Oban", 21),
    ("Florist", "Petal", "Lyon", 28),
]
CHROME = "<title>{0} | Board</title><nav><a href=/>Home</a> <a href=/tags/any>Job tags</a></nav><main>{1}</main>"
DESIGN = "<h1>{0}</h1><p class=x>{1}</p><p>Location: {2}</p><p><i>{3} May 2027</i><p>We would like to meet you."
REDESIGN = (
    "<section><header><h2 class=k>{0}</h2></header><span>{2}</span><em>{1}</em><time>2027-05-{3:02}</time></section>"
)


def board(site=SITE, design=DESIGN, jobs=JOBS):
    cards = [f"<li><h3><a href=/offer/{n}>{job[0]}</a></h3><p>Join us in {job[2]} soon." for n, job in enumerate(jobs)]
    tags = "<p><a href=/tags/food>food</a> <a href=/tags/sea>sea</a>"
    pages = {
        "/open/": CHROME.format("Jobs", f"<h1>Jobs</h1><ul>{''.join(cards[:4])}</ul><a href=/open/?page=2>2</a>{tags}"),
        "/open/?page=2": CHROME.format("Jobs", f"<h1>Jobs</h1><ul>{''.join(cards[4:])}</ul><a href=/open/>1</a>"),
        "/tags/food": CHROME.format("Job", f"<h1>Job tag: food</h1><ul>{cards[0]}{cards[2]}</ul>"),
    }
    pages |= {f"/offer/{n}": CHROME.format(job[0], design.format(*job)) for n, job in enumerate(jobs)}
    return {site + path: page for path, page in pages.items()}


def expected(*columns, jobs=JOBS):
    rows = [
        {"title": title, "employer": firm, "location": city, "posted": f"2027-05-{day:02}"}
        for title, firm, city, day in jobs
    ]
    return sorted((tuple(row[each] for each in columns) for row in rows), key=str)


COLUMNS = "title", "employer", "location", "posted"


def start(user):
    user.new("job", "title", "employer", "location", "posted:date")
    return user


def test_names_fill_what_the_site_names_and_one_example_the_rest(each_user):
    user = start(each_user)
    summary = user.crawl(board(), "--seeds", f"{SITE}/open/", "--summary").stdout
    assert user.table("title", "location", "posted") == expected("title", "location", "posted")
    assert user.table("employer") == [(None,)] * 6
    assert re.search(r"Fetched 8 pages in \d+ s: 6 content, 2 list\b", summary)  # the tag cloud is left alone
    assert "job has nothing in employer." in summary
    assert "description" not in summary
    assert f"webclass label {SITE}/offer/" in summary
    assert "waiting" not in summary

    user.label(f"{SITE}/offer/1", employer="northyard", posted="Friday, 14 May 2027")
    assert user.table(*COLUMNS) == expected(*COLUMNS)

    user.run("label", "--remove", f"{SITE}/offer/1")
    assert user.table("employer") == [(None,)] * 6


def test_a_correction_teaches_its_site_and_the_wrappers_can_be_kept(user, tmp_path):
    start(user).crawl(board(), "--seeds", f"{SITE}/open/")
    user.run("correct", f"{SITE}/offer/3", "employer", "Old Mill Trust")
    user.crawl(board(), "--seeds", f"{SITE}/open/")
    assert user.table(*COLUMNS) == expected(*COLUMNS)

    (tmp_path / "classes" / "board.ttl").write_text(user.run("wrappers", "--export").stdout)
    user.environment["WEBCLASS_DB"] = str(tmp_path / "fresh.db")
    user.crawl({url: page for url, page in board().items() if "/offer/" in url})
    assert user.table(*COLUMNS) == expected(*COLUMNS)


def test_a_label_of_a_page_that_is_not_stored_leads_the_next_crawl_to_its_site(user):
    with Site() as site:
        site.pages |= {
            url.replace("/open/", "/offer/"): page.replace("/open/", "/offer/") for url, page in board("").items()
        }
        start(user).label(site.url("/offer/0"), title="Baker", employer="Rye & Co")
        user.run("crawl", "job", "-s", "DOWNLOAD_DELAY=0", "-s", "WEBCLASS_ENGINES=none")
    assert user.table(*COLUMNS) == expected(*COLUMNS)


def test_a_redesign_is_noticed_and_learned_from_the_values_that_were_known(user):
    start(user).label(f"{SITE}/offer/1", employer="Northyard")
    user.crawl(board(), "--seeds", f"{SITE}/open/")
    jobs = [*JOBS, ("Cooper", "Oak Works", "Cork", 30)]
    warning = user.crawl(board(design=REDESIGN, jobs=jobs), "--seeds", f"{SITE}/open/", "--refresh").stderr
    assert "board.example has changed the design of its job pages. Found again: employer, location" in warning
    assert user.table(*COLUMNS) == expected(*COLUMNS, jobs=jobs)


def test_a_taught_site_lends_its_labels_to_the_next(user):
    design, other = "<h1>{0}</h1><p>Töandja: {1}<p>Asukoht: {2}", "https://other.example"
    pages = board(design=design) | board(other, "<h2>{0}</h2><dl><dt>Töandja<dd>{1}</dl>")
    start(user).label(f"{SITE}/offer/1", employer="Northyard")
    user.crawl(pages, "--seeds", f"{SITE}/open/", "--seeds", f"{other}/open/")
    assert user.table("title", "employer") == sorted(2 * expected("title", "employer"), key=str)


def test_a_list_with_no_detail_pages_gives_a_row_for_each_record(user):
    def page(jobs, more):
        rows = "".join(f"<tr><td>{title}<td>{firm}<td>{city}<td>{day}/05/2027" for title, firm, city, day in jobs)
        return f"<title>Werk</title><table><tr><th>Functie<th>Bij<th>Plaats<th>Geplaatst{rows}</table>{more}"

    pages = {f"{SITE}/werk": page(JOBS[:5], "<a href=?page=2>volgende</a>"), f"{SITE}/werk?page=2": page(JOBS[5:], "")}
    start(user).crawl(pages, "--seeds", f"{SITE}/werk")
    assert user.table("title", "location", "posted") == expected("title", "location", "posted")
    user.label(f"{SITE}/werk", title="Welder", employer="Northyard")
    assert user.table(*COLUMNS) == expected(*COLUMNS)


@pytest.mark.parametrize("linked", [True, False])
def test_a_list_behind_a_search_form(user, linked):
    def answer(hit):
        city = parse_qs(urlsplit(hit.path).query).get("city", [""])[0]
        found = [(n, job) for n, job in enumerate(JOBS) if city == ("north", "south")[n % 2]]
        title = "<a href=/offer/{0}>{1}</a>" if linked else "{1}"
        cards = (f"<div class=hit><h3>{title.format(n, job[0])}</h3><p>Location: {job[2]}</div>" for n, job in found)
        return CHROME.format("Results", "".join(cards) or "No results")

    form = "<form action=/find><select name=city><option>north<option>south</select><button>Search</button></form>"
    pages = {url: page for url, page in board("").items() if linked and "/offer/" in url}
    with Site(pages | {"/search": f"<title>Search</title>{form}", "/find": answer}) as site:
        start(user).run("crawl", "job", "--seeds", site.url("/search"), "-s", "DOWNLOAD_DELAY=0")
    assert user.table("title", "location") == expected("title", "location")


def test_an_example_teaches_a_built_in_class_too(user):
    page = "<title>{0}</title><h1>{0}</h1><p>Maria Santos, David Chen<h2>Abstract</h2><p>{1}<p class=k>{2}"
    papers = {"Tides of Small Harbours": "Coastal Notes", "Counting Reef Fish": "Sea Letters", "Sand": "Dune Days"}
    abstract = "We study the matter and report our results. " * 6
    pages = {f"{SITE}/p/{n}": page.format(title, abstract, venue) for n, (title, venue) in enumerate(papers.items())}
    user.name, user.environment["WEBCLASS_ONTOLOGY"] = "paper", ""
    user.label(f"{SITE}/p/0", title="Tides of Small Harbours", venue="Coastal Notes")
    user.crawl(pages)
    assert user.table("title", "venue") == sorted(papers.items())
