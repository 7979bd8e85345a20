"""Label files whose dates a spreadsheet has rewritten."""

import pytest

from webclass.errors import UserError
from webclass.learn.label_files import read_labels


def dates(tmp_path, ontology, *cells):
    rows = (f'https://a.example/{at},cfp,"{cell}"' for at, cell in enumerate(cells))
    (tmp_path / "labels.csv").write_text("\n".join(["url,class,deadline", *rows]))
    return [label.values["deadline"][0] for label in read_labels(str(tmp_path / "labels.csv"), ontology).labels]


@pytest.mark.parametrize(
    "cells",
    [
        ("3/1/2027", "4/15/2027"),
        ("01/03/2027", "15/04/2027"),
        ("3/1/27 0:00", "4/15/27 12:00:00 AM"),
        ("01.03.2027", "15.04.27"),
        ("1/3/2027", "15/4/27"),
        ("1-3-2027", "15-4-2027"),
        ("1-Mar-27", "15-Apr-2027"),
        ("2027/3/1", "2027-04-15 00:00:00"),
        ("2027-03-01T00:00:00", "2027.04.15"),
        ("Monday, March 1, 2027", "15 April 2027"),
        ("46447", "46492.0"),
    ],
)
def test_each_spelling_gives_the_same_days(tmp_path, ontology, cells):
    assert dates(tmp_path, ontology, *cells) == ["2027-03-01", "2027-04-15"]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (("4/4/2027", "3/1/2027"), "line 3: .*'3/1/2027' could be 2027-01-03 or 2027-03-01"),
        (("13/1/2027", "1/13/2027", "3/1/2027"), "line 4: .*could be"),
        (("31/31/2027",), "line 2: deadline takes a date"),
        (("1-Mar",), "line 2: deadline takes a date"),
        (("2027",), "line 2: deadline takes a date"),
    ],
)
def test_a_date_in_doubt_is_refused_by_its_line(tmp_path, ontology, cells, message):
    with pytest.raises(UserError, match=message):
        dates(tmp_path, ontology, *cells)
