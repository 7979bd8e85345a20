import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.pdfs import Text, pdf, pdf_bytes
from webclass.reading import RawPage, Unreadable, read

PROSE = ["Tides move more sand in one winter than rivers do in a decade."] * 6


def test_fonts_give_the_title_and_headings():
    page = ["Coastal Notes 4", Text("Sand Budgets of", 18), Text("Small Estuaries", 18), Text("Method", bold=True)]
    document = read(pdf(page + PROSE))
    assert document.title == "Sand Budgets of Small Estuaries"
    assert [(block.level, block.element.box.size) for block in document.blocks[:4]] == [
        (0, 10),
        (1, 18),
        (1, 18),
        (3, 10),
    ]
    assert document.headings_above(document.blocks[-1])[0].text == "Method"


def test_superscripts_are_marked_and_columns_split():
    document = read(pdf(["Ana Lima^1,2^, Rui Paz^a^", "Ida Berg", Text("Oto Kral", x=300), *PROSE]))
    assert [document.text[start:end] for start, end in document.raised] == ["1,2", "a"]
    assert [block.text for block in document.blocks[1:3]] == ["Ida Berg", "Oto Kral"]


def test_broken_words_and_loose_accents_are_mended():
    document = read(pdf(["Jos´e M¨uller measured the sedi-", "ment again.", *PROSE]))
    assert document.text.startswith("José Müller measured the sediment again.")


def test_links_come_from_annotations_and_from_the_text():
    document = read(pdf(["Submit here", "See https://b.example/dates.", *PROSE], link="https://a.example/submit"))
    assert [(link.url, link.text) for link in document.links] == [
        ("https://a.example/submit", "Submit here"),
        ("https://b.example/dates", "https://b.example/dates"),
    ]


def test_a_long_file_is_read_at_its_start_and_end():
    document = read(pdf(*([f"This is sheet number {number} of the file"] for number in range(40))))
    assert document.pages == 40
    assert [block.element.box.page for block in document.blocks] == [*range(8), 38, 39]


def test_a_pdf_is_known_by_its_bytes():
    document = read(RawPage("https://a.example/get?id=1", pdf_bytes(PROSE, size=(800, 600)), "text/html"))
    assert (document.format, document.landscape) == ("pdf", True)


LOCK = f"/Encrypt <</Filter/Standard/V 1/R 2/P -4/O <{'ab' * 32}>/U <{'cd' * 32}>>>/ID [<01> <01>]"


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (pdf_bytes([], []), "no text"),
        (pdf_bytes(PROSE, trailer=LOCK), "encrypted"),
        (pdf_bytes(PROSE)[:60], "broken"),
        (b"", "broken"),
        (pdf_bytes(["!#$% &'*+ ,-/: ;<=> ?@!# $%&' *+,-"]), "fonts"),
    ],
    ids=["scan", "locked", "cut", "empty", "symbols"],
)
def test_an_unreadable_file_says_why(body, reason):
    with pytest.raises(Unreadable, match=reason):
        read(RawPage("https://a.example/a.pdf", body, "application/pdf"))


@settings(max_examples=150)
@given(st.integers(5, 1_200), st.binary(max_size=6))
def test_a_damaged_file_is_read_or_refused(place, noise):
    whole = pdf_bytes([Text("A Title^1^", 16), *PROSE], link="https://a.example/")
    try:
        document = read(RawPage("https://a.example/a.pdf", whole[:place] + noise + whole[place + 3 :]))
    except Unreadable:
        return
    assert document.text
    assert [document.text[each.start : each.end] for each in document.blocks] == document.text.split("\n")
