import datetime

import pytest
from babel.dates import format_date
from hypothesis import given
from hypothesis import strategies as st

from support.pages import findings
from webclass.values.dates import dates_of
from webclass.values.dates.times import clock_in


def standing(html, ontology):
    found = [each for each in findings(html, ontology).once(dates_of) if not each.struck and each.first.day]
    return " ".join(f"{each.first.value}..{each.last.value}" if each.is_range else each.first.value for each in found)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("Sept. 3rd, 2027", "2027-09-03"),
        ("Friday the 3rd of September", "--09-03"),
        ("15-Mar-27", "2027-03-15"),
        ("2027 March 15", "2027-03-15"),
        ("Round 1 June 16, 2027", "2027-06-16"),
        ("15 March 23:59", "--03-15"),
        ("March 15 - 11:59 pm", "--03-15"),
        ("1º de março de 2027", "2027-03-01"),
        ("le 1er août 2027", "2027-08-01"),
        ("3.–5. März 2027", "2027-03-03..2027-03-05"),
        ("del 3 al 5 de mayo del 2027", "2027-05-03..2027-05-05"),
        ("3, 4 e 5 de maio de 2027", "2027-05-03..2027-05-05"),
        ("June 29 – July 2, 2027", "2027-06-29..2027-07-02"),
        ("30 December to 2 January 2028", "2027-12-30..2028-01-02"),
        ("Monday 7th to Wednesday 9th June 2027", "2027-06-07..2027-06-09"),
        ("Saturday, May 8 and Sunday, May 9, 2027", "2027-05-08..2027-05-09"),
        ("21.-23.06.2027", "2027-06-21..2027-06-23"),
        ("29.06.-02.07.2027", "2027-06-29..2027-07-02"),
        ("2027年3月15日", "2027-03-15"),
        ("<p>15<p>March<p>2027", "2027-03-15"),
        ("March <s>15</s> 22, 2027", "2027-03-22"),
        ("<s>March 15</s> 22, 2027", "2027-03-22"),
        ("<s>15</s> → 22 March 2027", "2027-03-22"),
        ("<s>March 15</s> 2 April 2027", "2027-04-02"),
        ("<s>March</s> April 2, 2027", "2027-04-02"),
        ("03/04/2027", ""),
        ("03/04/2027 or 25/04/2027", "2027-04-03 2027-04-25"),
        ("03/04/2027 or 04/25/2027", "2027-03-04 2027-04-25"),
        ("Prazo de submissão: 03/04/2027", "2027-04-03"),
        ("30 February 2027", ""),
        ("Up to 2 may attend; 3 out of 5 do; set 3 is version 1.2.10", ""),
        ("https://a.example/2027/03/15/post", ""),
    ],
)
def test_dates_are_read_as_written(ontology, html, expected):
    assert standing(html, ontology) == expected


@given(
    st.dates(datetime.date(1990, 1, 1), datetime.date(2060, 1, 1)),
    st.sampled_from(["en", "en_GB", "pt", "es", "fr", "de"]),
    st.sampled_from(["long", "full"]),
)
def test_any_day_is_read_back_in_each_language(ontology, day, language, style):
    assert standing(f"<p>x: {format_date(day, style, locale=language)}.", ontology) == day.isoformat()


NUMBERS, MONTHS = st.sampled_from(["0", "13", "29", "31"]), st.sampled_from(["feb", "April", "02", "13"])
GAPS = st.sampled_from([" ", " ", "-", "/", ".", " to ", " de ", "<s>", "</s>", "<p>"])


@given(st.lists(st.tuples(NUMBERS, GAPS, MONTHS, GAPS, st.sampled_from(["2027", ""]), GAPS).map("".join), max_size=4))
def test_only_real_days_come_out(ontology, parts):
    mentions = findings("<p>1 May 2027<p>x " + "".join(parts), ontology).once(dates_of)
    days = [day for mention in mentions for day in (mention.first, mention.last)]
    real = [datetime.date(day.year or 2000, day.month, day.day or 1) for day in days]  # raises for an impossible one
    assert real[0] == datetime.date(2027, 5, 1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("11:59pm Anywhere on Earth", ("23:59", "AoE")),
        ("(UTC-12:00)", (None, "AoE")),
        ("5 p.m. PDT", ("17:00", "PT")),
        ("12:00 am GMT+05:30", ("00:00", "UTC+5:30")),
        ("23h59 (horário de Brasília)", ("23:59", "UTC-3")),
        ("midnight CEST", ("23:59", "CET")),
        ("résumé et article", (None, None)),
    ],
)
def test_times_and_zones(ontology, text, expected):
    assert clock_in(findings(text, ontology), 0, len(text)) == expected
