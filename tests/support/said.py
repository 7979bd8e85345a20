"""Pages with a given verdict and claims, so that resolution is tested apart from recognition and extraction."""

from support.pages import raw
from webclass.analysis import Analysis
from webclass.classify.verdict import Kind, Verdict
from webclass.extract.claims import Claim
from webclass.reading import read
from webclass.resolve.digest import digest, pointer
from webclass.store.database.statements import upsert
from webclass.store.entities import digests
from webclass.store.entities.entities import iter_entities
from webclass.store.entities.resolution import resolve_pending
from webclass.store.frontier.visits import Summary
from webclass.store.pages.contents import Codec
from webclass.store.pages.pages import host_key, request_id
from webclass.store.pages.versions import Version, VersionBatch
from webclass.store.tables import observed

STAMPS = ("first_seen", "last_checked", "changed_at")

PATHS = ("", "cfp.html", "home.html", "2027/", "2027/pc.html", "~wei/", "~wei/cv/")
URLS = [f"https://{host}.example/{path}" for host in ("foo", "bar") for path in PATHS]
NAMES = ["Wei Wang", "W. Wang", "Wen Wang", "Ana Lima"]
PLACES = [None, "Fudan University", "University of Porto"]


class Web:
    def __init__(self, ontology):
        self.ontology = ontology

    def page(self, url, page_class=None, kind="content", *, links=(), subclass=None, text=None, records=(), **values):
        """`values` are the page's claims: a list gives one for each item. With no class, the page is junk."""
        kind = kind if page_class else "junk"
        classes = values.pop("classes", {page_class: 0.95} if page_class else {})
        final = values.pop("final", kind == "content")  # or else its site may show that it is no main page
        title = " ".join(str(values[name]) for name in ("acronym", "name", "title") if name in values)
        menu = "".join(f'<a href="{link}">{link}</a> ' for link in links)
        html = f"<title>{title}</title><nav>{menu}</nav><main><p>{text or url}</p><p>{text or values}</p></main>"
        page = Analysis(raw(html, url))
        page.document = read(page.raw)
        page.verdict = Verdict(Kind(kind), page_class, subclass, 0.95, "", {kind: 0.9}, classes)
        page.verdict.main, page.verdict.final = {page_class: 0.95} if kind == "content" else {}, final
        page.claims = [
            Claim(page_class, name, value, 0.9, url, snippet=f"{name}: {value}", record=record)
            for record, given in enumerate([values, *records])
            for name, some in given.items()
            for value in (some if isinstance(some, list) else [some])
        ]
        return digest(page, self.ontology)

    def call(self, url, acronym="FOO 2027", **values):
        return self.page(url, "cfp", acronym=acronym, **values)

    def part(self, url, home, page_class="cfp", **values):
        return self.page(url, page_class, "auxiliary", links=[home], **values)

    def person(self, url, name, affiliation=None, **values):
        values |= {"affiliation": {"name": affiliation}} if affiliation else {}
        return self.page(url, "researcher", name=name, **values)


def member(name, affiliation=None, url=None, role=None):
    return {"name": name, "affiliation": affiliation, "url": url, "role": role}


def any_page(web, url, chance):
    """Pages from so few parts that their names, links and keys collide all the time."""
    pick, links = chance.choice, chance.sample(URLS, 5)
    people = [member(pick(NAMES), pick(PLACES), pick([None, None, *links])) for _ in range(chance.randrange(4))]
    call = {"acronym": pick(["FOO 2027", "BAR 2027", "BAZ"]), "committee": people, "links": links}
    call["final"] = chance.random() < 0.3
    call |= pick([{}, {"city": pick(["Porto", "Faro"])}, {"part_of": {"name": pick(["FOO", "BAR"])}}])
    mail = pick([{}, {"email": pick("ab") + "@x.example"}])
    return pick(
        [
            lambda: web.call(url, **call),
            lambda: web.call(url, **call),
            lambda: web.call(url, kind=pick(["auxiliary", "message"]), **call),
            lambda: web.person(url, pick(NAMES), pick(PLACES), links=links, **mail),
            lambda: web.page(url, "paper", title="On tomatoes", authors=people, doi=pick(["10.1/a", "10.1/b"])),
            lambda: web.page(url, "organization", name=pick(PLACES[1:]), members=people, links=links),
            lambda: web.page(url, links=links),
            lambda: pointer(url, pick(URLS)),
        ]
    )()


def store(database, *pages, now=0):
    with database.write() as connection:
        digests.record(connection, pages, now)
        _keep_texts(connection, [page for page in pages if page.text], now)
    resolve_pending(database)


def _keep_texts(connection, pages, now):
    """Search reads a page's text from its stored version."""
    versions, rows = VersionBatch(), []
    for page in pages:
        url = page.profile.url
        row = {"id": request_id(url), "url": url, "host": host_key(url), "kind": page.profile.kind, "digest": "text"}
        times = dict.fromkeys(("first_seen", "last_checked", "changed_at", "due_at", "revisit_after"), now)
        rows.append(row | times | {"confidence": 1, "reason": "", "title": ""})
        versions.added.append(Version(row["id"], row["host"], raw(page.text, url), Summary(None, digest=page)))
    upsert(connection, observed.pages, rows)
    versions.save(connection, Codec(connection, {row["host"] for row in rows}), now, {row["id"] for row in rows})


def tell(database, event, *urls, now=0):
    with database.write() as connection:
        event(connection, urls, now)
    resolve_pending(database)


def exported(database, page_class, stamps=False):
    rows = iter_entities(database, page_class)
    return [{name: value for name, value in row.items() if stamps or name not in STAMPS} for row in rows]
