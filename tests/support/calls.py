"""The invented calls of tests/extract, each as its pages and values. They test the ranker, and help to train it.

A case has `html`, perhaps `pages` by the last part of their address, and its values, with "" for an empty cell.
"""

import tomllib
from itertools import product
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "extract"
TOP = "<h1>HUM 2027</h1><p>7-9 July 2027<p>Hello."
DATES = f"{TOP}<h2>Important dates</h2><ul>"
NOTIFICATION = "<li>Notification: 1 May 2027"
BANNER = "<title>FERN 2031</title><h1>FERN 2031: 9th Conference on Forest Networks</h1><p>September 10-12, 2031, Porto"
# Most cases are only the few lines that matter. This makes a page of them a call's, and gives no value itself.
REST_OF_A_CALL = """<section><h2>Call for papers</h2><p>We invite submissions of original, unpublished papers. Each is
peer reviewed by the program committee, and accepted papers appear in the proceedings. See the submission guidelines.
</section>"""


def _read(name):
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def _worded(wordings):
    """Each has 22 March 2027 as its deadline."""
    own = f"<li>Submission: 22 March 2027{NOTIFICATION}"
    for date in wordings["dates"]:
        yield f"date {date}", {"html": f"{DATES}<li>Submission deadline: {date}{NOTIFICATION}"}
    for label in wordings["deadlines"]:
        yield f"label {label}", {"html": f"{DATES}<li>{label}: 22 March 2027{NOTIFICATION}"}
    for label in wordings["others"]:
        yield f"after {label}", {"html": f"{DATES}<li>{label}: 2 March 2027{own}"}
        yield f"before {label}", {"html": f"{DATES}{own}<li>{label}: 20 May 2027"}
        yield (
            f"apart from {label}",
            {"html": DATES + own, "pages": {"other": f"<h1>Info</h1><p>{label}: 20 April 2027"}},
        )
    for number, (page, sub_page) in enumerate(wordings["pages"]):
        yield f"notice {number}", {"html": TOP + page, "pages": {"more": sub_page or "<p>More"}}
    for zone, code in wordings["zones"].items():
        html = f"{DATES}<li>Submission deadline: 22 March 2027, 23:59 {zone}{NOTIFICATION}"
        yield f"zone {zone}", {"html": html, "deadline_time": "23:59", "deadline_timezone": code}


def _fern(lines, notice=""):
    last = "" if "otification" in lines else "<li>Notification: July 1, 2031"
    return f"{BANNER}<p>{notice}<h2>Important Dates</h2><ul><li>{lines}{last}</ul>"


def _scheduled(schedules):
    for name, values in schedules.items():
        choices = values.pop("lines", ["Paper submission: May 17, 2031"]), values.pop("notices", [""])
        for number, (lines, notice) in enumerate(product(*choices)):
            yield f"{name} {number}", {"html": _fern(lines, notice), **values}


def _beside_sub_pages():
    """A sub-page with a call of its own puts off nothing, and a general one outdates the main page."""
    page = "<title>FERN 2031</title><h1>{}</h1><h2>Important dates</h2><p>Paper submission deadline: {}".format
    for heading in ("Reproducibility Track", "Workshop on Tree Rings", "Special Session on Canopies"):
        other = page(heading, "June 3, 2031 (extended)")
        yield f"beside {heading}", {"html": _fern("Paper submission: May 17, 2031"), "pages": {"other": other}}
    for heading in ("Call for Papers", "FERN 2031: Conference on Forest Networks"):
        newer = page(heading, "May 17, 2031")
        yield f"beside {heading}", {"html": _fern("Paper submission: March 3, 2031"), "pages": {"newer": newer}}


def _in_template(site):
    template = site.pop("template")
    pages = {path: template.format(html) for path, html in site["pages"].items()}
    return site | {"html": template.format(site["html"]), "pages": pages}


def _whole(case):
    """With its pages linked to each other, so that a crawl takes them for one call's."""
    pages = {end: f'{html}<footer><a href="/">Home</a></footer>' for end, html in case.get("pages", {}).items()}
    menu = "".join(f'<a href="/{end}">More</a>' for end in pages)
    return case | {"html": f"{case['html']}</table></ul>{REST_OF_A_CALL}<nav>{menu}</nav>", "pages": pages}


_CASES = {
    **_read("calls"),
    **{name: case | {"deadline": "2027-03-22"} for name, case in _worded(_read("wordings"))},
    **dict(_scheduled(_read("schedules"))),
    **{name: case | {"deadline": "2031-05-17"} for name, case in _beside_sub_pages()},
    **{name: _in_template(site) for name, site in _read("sites").items()},
}
CASES = {name: _whole(case) for name, case in _CASES.items()}
MESSAGES = _read("messages")
