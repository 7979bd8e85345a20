import json

import pytest
from ada_url import join_url
from hypothesis import given
from hypothesis import strategies as st

from support.pages import raw
from webclass.reading import RawPage, Region, Unreadable, join_frames, limits, read
from webclass.reading.addresses import absolute

FILLER = f"<p>{'Words that make this a page with something to say. ' * 5}</p>"


def marked(document, spans):
    return [document.text[start:end] for start, end in spans]


def test_strikes_come_from_tags_styles_classes_and_strokes():
    document = read(
        raw(
            "<style>.dates .old, span.gone {color: red; text-decoration: line-through} a:hover {font-weight: bold}"
            ".c3{font-weight:700}</style><p><del>1</del> <i style='TEXT-DECORATION: LINE-THROUGH'>2</i> "
            "<span class=old>3</span> <span class='x gone'>4</span> <span class=line-through>5</span> "
            "6\u03367\u0336 <span class=c3>8</span>"
        )
    )
    assert marked(document, document.struck) == ["1", "2", "3", "4", "5", "67"]
    assert marked(document, document.bold) == ["8"]


def test_hidden_leftovers_are_dropped_but_tabs_are_read():
    document = read(
        raw(
            f"{FILLER}<p>ana@<span style='display:none'>nospam.</span>uni.example<div hidden>Last year</div>"
            "<div id=day2 style='display: none'>Tab</div><p class='d-none d-md-block'>Wide</p>"
            "<p><i class=material-icons>place</i>Lyon<noscript>Please enable JavaScript</noscript>"
        )
    )
    assert document.text.split("\n")[1:] == ["ana@uni.example", "Tab", "Wide", "Lyon"]


def test_a_page_that_is_hidden_while_it_loads_is_read():
    assert "something to say" in read(raw(f"<div style='display:none'>{FILLER}</div>")).text


def test_neighbouring_links_are_set_apart_but_split_words_are_not():
    html = "<a href=a>Ana Lima</a><a href=b>Rui Paz</a> <span class=c>20</span><span class=c>27</span> sub&shy;mit"
    assert read(raw(html)).text == "Ana Lima Rui Paz 2027 submit"


def test_spanning_cells_keep_the_columns():
    document = read(raw("<table><tr><td rowspan=2>a<td colspan=2>b<td>c<tr><td>d<tr><td>e"))
    assert [block.element.column for block in document.blocks] == [0, 1, 3, 1, 0]


MAIL = """Subject: Reef 2027, second call

IMPORTANT DATES
Papers due        3 May 2027
Notification      9 June 2027

Topics
------
* Coral growth
More at <https://reef.example/2027/>.
"""


@pytest.mark.parametrize(
    "page",
    [raw(MAIL.replace("\n", "\r\n"), content_type="text/plain"), raw(f"<pre>{MAIL.replace('<', '&lt;')}</pre>")],
    ids=["text", "pre"],
)
def test_plain_text_has_headings_columns_bullets_and_links(page):
    document = read(page)
    assert [block.text for block in document.blocks if block.level] == ["IMPORTANT DATES", "Topics"]
    label, date = document.blocks[2:4]
    assert (label.text, date.text, date.element.column) == ("Papers due", "3 May 2027", 1)
    assert label.element.row == date.element.row
    assert [block.text for block in document.blocks if block.element.tag == "li"] == ["* Coral growth"]
    assert [link.url for link in document.links] == ["https://reef.example/2027/"]


def test_microdata_and_sloppy_json_ld_have_one_shape():
    document = read(
        raw(
            '<script type="application/ld+json">//<![CDATA[\n{"@graph": [{"@type": "Event", "name": "A\nB\\ud800",}]};'
            "</script><div itemscope itemtype='http://schema.org/Recipe'><h1 itemprop=name>Soup</h1>"
            "<li itemprop=recipeIngredient>leek<li itemprop=recipeIngredient>salt</li>"
            "<p itemprop=author itemscope itemtype='http://schema.org/Person'><a itemprop=url href=/ana>"
            "<b itemprop=name>Ana</b></a></p><time itemprop=totalTime datetime=PT1H>an hour</time></div>"
        )
    )
    assert document.embedded == [
        {"@type": "Event", "name": "A\nB"},
        {
            "@type": "Recipe",
            "name": "Soup",
            "recipeIngredient": ["leek", "salt"],
            "author": {"@type": "Person", "url": "https://site.example/ana", "name": "Ana"},
            "totalTime": "PT1H",
        },
    ]


@pytest.mark.parametrize(
    ("body", "shell"),
    [
        ("<div id=root></div><script src=app.js></script>", True),
        ("<nav><a href=/>Home</a></nav><main></main><script src=app.js></script>", True),
        ("<p>Reef<noscript>This site needs JavaScript.</noscript><a href=/>Home</a><script src=a.js></script>", True),
        ("<p>Nothing here yet.</p>", False),
        ("<main><h1>Not found</h1><p>That page is gone. <a href=/>Home</a></main><script src=a.js></script>", False),
        (f"<div id=root></div><noscript>{FILLER}</noscript><script src=app.js></script>", False),
    ],
)
def test_only_an_empty_page_with_a_script_is_a_shell(body, shell):
    assert read(raw(f"<title>Reef</title><body>{body}")).shell is shell


def test_a_shell_is_read_from_its_embedded_json():
    page = {"title": "Reef <2027>", "paperDeadline": "2027-05-03", "body": FILLER, "i18n": {"ok": "All right"}}
    state = json.dumps({"props": page})
    document = read(raw(f"<div id=__next></div><script type=application/json>{state}</script><script src=a></script>"))
    assert not document.shell
    assert [block.text for block in document.blocks[:2]] == ["Reef <2027>", "paper deadline: 2027-05-03"]
    assert "All right" not in document.text


def test_a_scripted_jump_is_a_refresh():
    document = read(raw("<script>window.location.href = '2027/';</script>"))
    assert (document.refresh, document.shell) == ("https://site.example/2027/", False)


def test_a_frameset_is_read_with_its_frames():
    frameset = raw("<title>Reef</title><frameset><frame src=a/menu.html><frame src=b.html><noframes>No frames")
    assert read(frameset).text == "Reef\nNo frames"
    frames = [
        raw("<a href=dates.html>Dates</a>", "https://site.example/a/menu.html"),
        raw("<frameset><frame src=c.html><frame src=b.html><frame src=gone.html>", "https://site.example/b.html"),
        raw("<h1>Call for papers</h1>", "https://site.example/c.html"),
    ]
    document = read(join_frames(frameset, {frame.url: frame for frame in frames}))
    assert (document.url, document.text, document.frames) == (frameset.url, "Reef\nDates\nCall for papers", [])
    assert [(link.url, link.region) for link in document.links] == [("https://site.example/a/dates.html", Region.NAV)]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-8-sig", "utf-16"])
def test_an_undeclared_encoding_is_recognised(encoding):
    assert read(RawPage("https://a.example/", "<p>São João".encode(encoding), "text/html")).text == "São João"


def test_binary_files_are_refused():
    with pytest.raises(Unreadable, match="binary"):
        read(RawPage("https://a.example/", bytes(range(32)) * 40))


@pytest.mark.parametrize("unit", ["<div>", "<ul><li>", "<p><b id={}></p>", "<FONT size=2><br>"])
def test_tags_that_are_never_closed_hide_no_text(unit):
    lines = "".join(f"{unit.format(number)}{number}" for number in range(7_000))
    document = read(raw(f"{lines}<p>Due <s>1 May</s> 9 May"))
    assert document.text.splitlines() == [*map(str, range(7_000)), "Due 1 May 9 May"]
    assert ([document.text[start:end] for start, end in document.struck], document.cuts) == (["1 May"], set())


@pytest.mark.parametrize("html", ["<span><div></span></div>" * 7_000, "<div>" * 7_000 + "</div>" * 7_000], ids=len)
def test_endless_nesting_is_refused(html):
    with pytest.raises(Unreadable, match="nested"):
        read(raw(html))


def test_a_large_inline_image_hides_nothing():
    document = read(raw(f"<img src='data:image/png;base64,{'QUJD' * 2_800_000}'><p>Due 1 May"))
    assert (document.text, document.cuts) == ("Due 1 May", set())


def test_long_pages_are_cut_at_the_limits():
    document = read(raw("".join(f"<p><a href=/{number}>{'word ' * 9}</a>" for number in range(23_000))))
    assert len(document.links) == limits.MAX_LINKS
    assert document.cuts == {"only the first 20,000 links were read", "only the first 1,000,000 characters were read"}
    assert 0.99 * limits.MAX_TEXT < len(document.text) <= limits.MAX_TEXT


PIECES = "<p> <pre> </pre> <b> </b> <s> <a href=x> </a> <td> <table> <h2> <br> "
PIECES += "<sup> <li> &nbsp; \u200b é a: ---- http://a.b/c"


@given(st.lists(st.sampled_from([*PIECES.split(), "<a href=y>", " ", "\n", "    "]) | st.text(max_size=4), max_size=40))
def test_offsets_always_point_into_the_text(pieces):
    document = read(raw("".join(pieces)))
    assert document.text == "\n".join(block.text for block in document.blocks)
    assert all(block.text and document.text[block.start : block.end] == block.text for block in document.blocks)
    spans = [*document.bold, *document.struck, *document.raised, *((link.start, link.end) for link in document.links)]
    assert all(0 <= start <= end <= len(document.text) for start, end in spans)
    assert len(document.words) == len(document.text)


STEPS = st.lists(st.sampled_from([*"a b.html . .. / / // ? # : \\ é http: https: ;x".split(), " "]), max_size=6).map(
    "".join
)


@given(st.sampled_from(["http://a.example/", "https://u@a.example:8/", "file:///"]), STEPS, STEPS)
def test_a_link_leads_where_the_url_standard_says(origin, path, href):
    base = join_url(origin, f"./{path}")
    try:
        expected = join_url(base, href).partition("#")[0]
    except ValueError:
        expected = None
    assert absolute(base, href) == expected
