"""Workbooks are read back by openpyxl, which did not write them."""

import csv
import io
from datetime import date, datetime

import openpyxl
import pandas as pd
import pytest

from support.catalogue import quarry
from support.said import Web, store
from webclass.errors import UserError
from webclass.mediator.web.access import Access
from webclass.mediator.web.app import create_app


def sheets(content):
    book = openpyxl.load_workbook(io.BytesIO(content))
    assert not any(cell.data_type == "f" or cell.hyperlink for sheet in book for row in sheet for cell in row)
    return {
        each.title: [dict(zip(next(each.values), row, strict=True)) for row in list(each.values)[1:]] for each in book
    }


def test_a_workbook_has_typed_cells_and_a_sheet_for_each_side_table(tables):
    tables.search("palimpsests OR robotics").export(out := io.BytesIO(), "xlsx")
    book = sheets(out.getvalue())
    (call,) = book["cfp"]
    assert (call["deadline"], call["page_limit"], call["deadline_time"]) == (datetime(2027, 3, 1), 8, "23:59")
    assert isinstance(call["first_seen"], datetime) and len(book["researcher"]) == 2
    assert [(each["cfp_id"], each["cfp"], each["name"], each["role"]) for each in book["cfp_committee"]] == [
        (call["id"], "QUARRY 2027", "Ana Lima", "member"),
        (call["id"], "QUARRY 2027", "Boris Keller", None),
    ]
    assert book["cfp_committee"][0]["related_id"] in [each["id"] for each in book["researcher"]]
    assert (book["cfp_fees"][0]["amount"], book["cfp_topics"][0]["value"]) == (90, "query logs")


def test_the_commands_and_a_path_give_workbooks_whose_text_stays_text(own, run, tmp_path):
    texts = ["=1+1", "{=SUM(A1)}", "<r>&</r>", "https://a.example/", "0001-01-01", "007"]
    store(own.database, quarry(Web(own.ontology), topics=texts))
    own.search("palimpsests").export(tmp_path / "calls.xlsx")
    for content in ((tmp_path / "calls.xlsx").read_bytes(), run("export", "cfp", "--format", "xlsx").stdout_bytes):
        assert {each["value"] for each in sheets(content)["cfp_topics"] if each["cfp"] == "QUARRY 2027"} == set(texts)
    answer = run("sql", "select min(deadline) as first from cfp", "--format", "xlsx").stdout_bytes
    assert sheets(answer) == {"rows": [{"first": datetime(2026, 12, 1)}]}
    assert sheets(run("search", "class:project", "--format", "xlsx").stdout_bytes)["project"] == []
    with pytest.raises(UserError, match="not text"):
        own.search().export(io.StringIO(), "xlsx")


def test_the_web_page_offers_the_workbook(own):
    with create_app(own, Access()).test_client().get("/api/export.xlsx?q=palimpsests") as answer:
        assert "spreadsheetml" in answer.content_type and sheets(answer.data)["cfp"][0]["city"] == "Lisbon"


def test_a_long_list_is_whole_in_csv_and_is_cut_for_excel_between_values(own, run):
    topics = [f"Topic {number} of {'very ' * 30}many" for number in range(300)]
    statement = f"select '{'; '.join(topics)}' as topics"
    whole, for_excel = (
        next(csv.DictReader(io.StringIO(run("sql", statement, "--format", each).stdout.lstrip("\ufeff"))))["topics"]
        for each in ("csv", "excel")
    )
    assert whole.split("; ") == topics
    for cell in (for_excel, sheets(run("sql", statement, "--format", "xlsx").stdout_bytes)["rows"][0]["topics"]):
        shown, note = cell.split(" … ")
        assert len(cell) < 32_767 and set(shown.split("; ")) < set(topics)
        assert f"{len(whole) - len(shown):,} more characters" in note


def test_results_and_rows_become_typed_data_frames(tables):
    frame = tables.search("class:cfp").to_pandas().set_index("acronym")
    assert frame.loc["QUARRY 2027", "deadline"] == pd.Timestamp(2027, 3, 1)
    assert frame.loc["QUARRY 2027", "topics"] == ["query logs", "digital libraries"]
    assert (frame["page_limit"].dtype, frame["page_limit"].sum()) == ("Int64", 20)
    assert frame["abstract_deadline"].dt.year.isna().all() and str(frame["changed_at"].dt.tz) == "UTC"
    assert "title" in tables.search("nothingatall", "paper", mend_spelling=False).to_pandas().columns
    assert tables.sql("select deadline from cfp").to_pandas()["deadline"].min().date() == date(2026, 12, 1)
    assert list(tables.search("robotics #email").to_pandas()["value"].sort_values()) == [
        "ana@uni.example",
        "j@tech.example",
    ]


def test_rows_that_have_been_read_are_not_silently_empty(tables):
    rows = tables.sql("select id from paper")
    assert len(list(rows)) == 1
    with pytest.raises(UserError, match="have been read"):
        rows.to_pandas()
