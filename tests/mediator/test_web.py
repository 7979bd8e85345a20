import re
from html import unescape

import pytest
import vobject
from openapi_spec_validator import validate
from selectolax.lexbor import LexborHTMLParser
from werkzeug.test import create_environ, run_wsgi_app

from support.api import check_described, client_of, id_of
from support.catalogue import MARKUP
from support.pages import PREFIXES
from support.said import Web, store
from webclass.errors import UserError
from webclass.knowledge import load_ontology
from webclass.mediator.api import Mediator
from webclass.mediator.web.access import Access
from webclass.store import open_database

TOKEN = "a long enough secret"


@pytest.fixture(scope="module")
def client(tables):
    return client_of(tables)


def test_the_api_answers_as_its_description_says(client, tables):
    description = client.get("/api/openapi.json").json
    validate(description)
    readable = {path: each["get"] for path, each in description["paths"].items() if "get" in each}
    assert len(readable) == 11
    for path, operation in readable.items():
        address = path.format(id=id_of(tables, "QUARRY"), format="jsonld")
        with client.get(address, query_string={"q": "today:2027-01-10"}) as response:
            assert response.status_code == 200, path
            for media in operation["responses"]["200"]["content"].values():
                check_described(description, media.get("schema", {}), response.json)
    for name in tables.ontology.classes:
        for entity in client.get("/api/search", query_string={"class": name}).json["entities"]:
            check_described(description, {"$ref": f"#/components/schemas/{name}"}, entity)


def test_search_pages_and_sorts(client):
    answer = client.get("/api/search?q=workshops today:2027-03-01&sort=-deadline&limit=2&offset=1").json
    assert (answer["total"], [each["acronym"] for each in answer["entities"]]) == (6, ["LATE 2027", "QUARRY 2027"])


def test_a_facet_names_its_values_and_gives_their_terms(client):
    countries = client.get("/api/facets?class=cfp").json["facets"][1]
    assert countries["values"][0] == {"value": "Spain", "count": 2, "term": "country=ES"}


def test_the_timeline_shows_every_open_round_in_order(client):
    steps = client.get("/api/timeline?q=country:DE,PT today:2027-01-10").json["steps"]
    assert [each["date"] for each in steps] == ["2027-02-01", "2027-03-01", "2027-06-14", "2027-09-01"]
    assert steps[1]["instant"] == "2027-03-02T11:59:00+00:00"


def test_the_next_deadlines_leave_out_what_only_accepted_authors_must_do(database):
    dates = {"abstract_deadline": "2099-02-20", "deadline": "2099-03-01", "camera_ready_date": "2099-05-01"}
    web, client = Web(database.ontology), client_of(Mediator(database))
    closed = web.call("https://closed.example/", "CLOSED 2099", camera_ready_date="2099-01-01")
    store(database, closed, web.call("https://open.example/", "OPEN 2099", **dates))
    home, timeline = (re.findall('<time[^>]* datetime="(.*?)"', client.get(path).text) for path in ("/", "/timeline"))
    assert (home, timeline) == (["2099-02-20", "2099-03-01"], ["2099-01-01", *dates.values()])


def test_crawled_text_is_never_markup(client, tables):
    entities = [f"/entity/{id_of(tables, query)}" for query in ("SPECIAL", "Ranking", "class:researcher Ana")]
    for path in [
        "/search",
        "/search?class=paper",
        "/search?q=Graph %23name",
        "/timeline?q=today:2027-01-01",
        *entities,
    ]:
        page = LexborHTMLParser(client.get(path).text)
        assert MARKUP in page.body.text(), path
        assert not page.css("[onerror]"), path


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("/search?q=(x", 400, "never closed"),
        ("/search?class=party", 400, "no class"),
        ("/search?page=-1", 400, "whole number"),
        ("/api/search?limit=1001", 400, "1 to 1000"),
        ("/api/export.doc", 404, "the formats are"),
        ("/entity/%00", 404, "no such entity"),
        ("/source?url=https://nowhere.example/", 404, "No readable copy"),
    ],
)
def test_a_bad_request_is_told_why(client, path, status, message):
    response = client.get(path)
    assert (response.status_code, message in response.text) == (status, True)


def test_a_value_is_corrected_and_restored(own):
    client, path = client_of(own), f"/api/entities/{id_of(own, 'QUARRY')}"
    assert client.put(f"{path}/corrections/deadline", json={"values": ["soon"]}).status_code == 400
    nested = {"data": "[" * 20_000, "content_type": "application/json"}
    assert client.put(f"{path}/corrections/deadline", **nested).status_code == 400
    assert client.put(f"{path}/corrections/deadline", json={"values": [1]}).status_code == 400
    assert client.put(f"{path}/corrections/deadline", json=[]).status_code == 400
    client.put(f"{path}/corrections/deadline", json={"values": ["2027-03-09"]})
    details = client.get(path).json
    assert details["entity"]["deadline"] == details["history"][-1]["new"] == "2027-03-09"
    client.delete(f"{path}/corrections/deadline")
    assert client.get(path).json["entity"]["deadline"] == "2027-03-01"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "rebound.example:8470"}, 421),
        ({"Host": "localhost.rebound.example"}, 421),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_no_other_site_can_change_anything(client, tables, headers, status):
    path = f"/api/entities/{id_of(tables, 'QUARRY')}/corrections/city"
    response = client.put(path, data='{"values": ["Oslo"]}', headers={"Content-Type": "application/json"} | headers)
    assert response.status_code == status
    assert tables.search("city:Oslo").total == 0


@pytest.mark.parametrize(("host", "status"), [("[:::]", "421"), ("[::1]:8470", "200"), ("LocalHost:80", "200")])
def test_a_host_header_is_read_whatever_its_form(client, host, status):
    environ = create_environ("/api/classes") | {"HTTP_HOST": host}
    assert run_wsgi_app(client.application, environ, buffered=True)[1].startswith(status)


def test_another_site_may_link_here_but_not_read(client):
    linked = client.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"})
    assert "script-src 'self'" in linked.headers["Content-Security-Policy"]
    assert linked.status_code == 200
    assert (
        client.get("/api/search", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}).status_code
        == 403
    )


@pytest.mark.parametrize(
    ("host", "names", "token"), [("0.0.0.0", [], ""), ("::", [], "short"), ("127.0.0.1", ["lab.example"], "")]
)
def test_beyond_loopback_needs_a_token(host, names, token):
    with pytest.raises(UserError, match="WEBCLASS_TOKEN"):
        Access.of(host, names, token)


def test_a_token_guards_all_and_an_exports_key_opens_only_that_export(tables):
    access = Access.of("127.0.0.1", ["lab.example"], TOKEN)
    stranger, member = client_of(tables, access), client_of(tables, access)
    assert {stranger.get(path).status_code for path in ("/", "/api/search", "/api/export.ics", "/nothing")} == {401}
    assert stranger.post("/sign-in", data={"token": "wrong é"}).status_code == 401
    bearer = {"Authorization": f"Bearer {TOKEN}"}
    assert stranger.get("/api/search", headers=bearer | {"Host": "lab.example"}).status_code == 200
    assert stranger.get("/api/search", headers=bearer | {"Host": "other.example"}).status_code == 421
    assert "HttpOnly" in member.post("/sign-in", data={"token": TOKEN}).headers["Set-Cookie"]
    calendar = unescape(re.search(r'/api/export\.ics[^"]+', member.get("/search?q=FAR").text)[0])
    with stranger.get(calendar) as response:
        assert vobject.readOne(response.text).vevent.summary.value == "FAR 2027: deadline"
    assert stranger.get(calendar.replace("FAR", "Ana")).status_code == 401
    assert stranger.get(calendar.replace("export.ics", "search")).status_code == 401
    assert stranger.get(calendar.replace("export.ics", "export.csv")).status_code == 401


def test_signing_out_ends_the_session_and_leaves_no_page_in_a_cache(tables):
    browser = client_of(tables, Access.of("127.0.0.1", [], TOKEN))
    browser.post("/sign-in", data={"token": TOKEN})
    cookie, page = browser.get_cookie("webclass").value, browser.get("/search?q=Ana")
    assert "ana@uni.example" in page.text and page.headers["Cache-Control"] == "no-store"
    browser.post(LexborHTMLParser(page.text).css_first("header form").attributes["action"])
    assert browser.get("/").status_code == 401
    browser.set_cookie("webclass", cookie)
    assert browser.get("/").status_code == 401


def test_behind_a_tls_proxy_the_cookie_is_never_sent_in_the_clear(tables):
    browser = client_of(tables, Access.of("127.0.0.1", [], TOKEN))
    for origin in ("https://localhost", "http://localhost"):
        answer = browser.post("/sign-in", data={"token": TOKEN}, headers={"Origin": origin})
        assert ("Secure" in answer.headers["Set-Cookie"]) == origin.startswith("https")


def test_signing_in_returns_to_the_link_that_was_asked_for(tables):
    browser = client_of(tables, Access.of("127.0.0.1", [], TOKEN))
    answer = browser.get("/search?q=caf%C3%A9+%23email&class=cfp")
    for token in ("mistyped", TOKEN):
        link = LexborHTMLParser(answer.text).css_first("[name=next]").attributes["value"]
        answer = browser.post("/sign-in", data={"token": token, "next": link})
    assert answer.location == "/search?q=caf%C3%A9+%23email&class=cfp"
    for elsewhere in ("https://other.example/", "//other.example/", "/\\other.example", "/\t/other.example"):
        assert browser.post("/sign-in", data={"token": TOKEN, "next": elsewhere}).location == "/"


def test_a_class_of_ones_own_gets_every_page(tmp_path):
    (tmp_path / "ferry.ttl").write_text(
        PREFIXES
        + """:Ferry a rdfs:Class ; wc:spider "ferry" .
        :seats a owl:FunctionalProperty ; rdfs:domain :Ferry ; rdfs:range xsd:integer .
        :pets a owl:FunctionalProperty ; rdfs:domain :Ferry ; rdfs:range xsd:boolean .
        :items rdfs:domain :Ferry .
        :sailings rdfs:domain :Ferry ; rdfs:range xsd:date ."""
    )
    with Mediator(open_database(tmp_path / "a.db", load_ontology([tmp_path]))) as ferries:
        values = {"seats": 0, "pets": False, "items": ["bikes"], "sailings": ["2099-01-02", "2099-01-03"]}
        store(ferries.database, Web(ferries.ontology).page("https://boat.example/", "ferry", **values))
        client = client_of(ferries)
        expected = {
            "/": "Ferries",
            "/search?q=ferries&sort=seats": "2 Jan 2099",
            "/facets?class=ferry": "Bikes",
            "/timeline": "January 2099",
            f"/entity/{id_of(ferries, 'seats=0 pets:false')}": "bikes",
            "/api/openapi.json": "sailings",
        }
        assert {path: text for path, text in expected.items() if text not in client.get(path).text} == {}
