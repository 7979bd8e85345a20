import json
from pathlib import Path

import openpyxl
import pytest

from webclass.errors import UserError


def test_views_join_related_entities(tables):
    query = (
        "select acronym, deadline, committee_name, committee_role, committee_email from cfp_with_committee order by 3"
    )
    assert [tuple(row.values()) for row in tables.sql(query)] == [
        ("QUARRY 2027", "2027-03-01", "Ana Lima", "member", "ana@uni.example"),
        ("QUARRY 2027", "2027-03-01", "Boris Keller", None, None),
    ]
    assert list(tables.sql("select count(*) as n from cfp_with_topics where topics like '%libr%';")) == [{"n": 1}]
    assert "committee_own_affiliation" in tables.tables()["cfp_with_committee"]


def test_parameters_and_repeated_column_names(tables):
    mark = "?" if tables.database.dialect == "sqlite" else "%s"
    rows = tables.sql(f"select city, city from cfp where country = {mark}", ["PT"])
    assert list(rows) == [{"city": "Lisbon", "city_2": "Lisbon"}]
    assert list(tables.sql("select 1 as a, 2 as a, 3 as a_2")) == [{"a": 1, "a_3": 2, "a_2": 3}]


@pytest.mark.parametrize(
    "statement",
    [
        "delete from cfp",
        "update cfp set city = 'x' returning id",
        "with gone as (delete from cfp returning id) select * from gone",
        "select 1; commit; delete from cfp",
        "commit; delete from cfp",
        "create temp table t as select 1",
        "select * into copied from cfp",
        "pragma query_only = off",
        "attach '{}/new.db' as other",
        "vacuum into '{}/new.db'",
        "select nothing from nowhere",
        "",
    ],
)
def test_the_database_refuses_to_write(tables, tmp_path, statement):
    with pytest.raises(UserError, match="SQL") as refusal:
        list(tables.sql(statement.format(tmp_path)))
    assert "\n" not in str(refusal.value)
    assert list(tables.sql("select count(*) as n from cfp where city is distinct from 'x'")) == [{"n": 8}]
    assert not list(tmp_path.iterdir())


def test_the_commands_print_tables_and_formats(own, run):
    table = run("search", "workshops on IR in Europe due in the next 90 days", "-evaluation", "today:2027-01-10")
    [_, _, row] = table.stdout.splitlines()
    assert "QUARRY 2027" in row
    assert "2027-03-01 23:59 AoE" in row
    assert table.stderr.startswith("1 found for: class:Workshop IR country:Europe")
    as_json = run("search", "topics:digital libraries", "Lisbon", "--format", "jsonl").stdout
    assert json.loads(as_json)["acronym"] == "QUARRY 2027"
    assert run("sql", "select '=1+1' as \"@a\"", "--format", "csv").stdout.split() == ["'@a", "'=1+1"]
    assert run("sql", "select 'a\nb", code=1).stderr == """Error: SQL: unrecognized token: "'a b"\n"""
    assert "no entity" in run("delete", "\udcff", code=1).stderr


def test_the_manuals_python_example_runs(own, tmp_path, monkeypatch, capsys):
    manual = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in manual.split("```python")[1:]:
        exec(block.split("```")[0], names)
    printed = capsys.readouterr().out
    assert "Ana Lima professor" in printed
    assert "QUARRY 2027 2027-03-01 https://quarry.example/2027/" in printed
    assert "QUARRY 2027" in [
        cell.value for row in openpyxl.load_workbook(tmp_path / "calls.xlsx").active for cell in row
    ]
