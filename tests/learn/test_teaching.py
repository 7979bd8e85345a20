import json
from pathlib import Path

import pytest

from support.web import write_warc
from support.zygote import QuickShell
from webclass.classify.model import Features, dump_models, parse_models
from webclass.classify.teaching import Label
from webclass.classify.verdict import Kind
from webclass.knowledge import load_ontology
from webclass.learn.fitting import Hyperparameters, TrainingExample, fit
from webclass.learn.labelling import label_page
from webclass.store.curation.teaching import load_teaching, save_training

YARD, BOOKS = "https://yard{}.example/item", "https://books{}.example/item"


def labels(numbers, name="labels.csv", boat="boat", book="junk"):
    rows = [f"{YARD.format(number)},{boat}\n{BOOKS.format(number)},{book}\n" for number in numbers]
    Path(name).write_text("url,class\n" + "".join(rows), encoding="utf-8")
    return name


def lines(output):
    return [json.loads(line) for line in output.splitlines()]


def boats(webclass):
    return {row["url"]: row for row in lines(webclass("export", "boat", "--format", "jsonl"))}


def test_training_beats_the_rules_on_unseen_sites(webclass):
    held_out = labels(range(12, 16), "held.csv")
    assert json.loads(webclass("evaluate", held_out, "--json"))["macro_f1"] == 0.5
    webclass("label", "--from", labels(range(12)))
    assert "Macro-F1 1.000 in cross-validation by site, against 0.500" in webclass("train")
    assert json.loads(webclass("evaluate", held_out, "--json"))["macro_f1"] == 1
    assert "flatters" in webclass("evaluate", "labels.csv")
    assert "cross-validation by site" in webclass("evaluate")
    webclass("reanalyse")
    assert set(boats(webclass)) == {YARD.format(number) for number in range(16)}
    webclass("train", "--forget")
    assert json.loads(webclass("evaluate", held_out, "--json"))["macro_f1"] == 0.5


def test_a_later_crawl_and_its_workers_use_the_models(webclass, tmp_path):
    webclass("label", "--from", labels(range(12)))
    webclass("train")
    new = {"https://new.example/item": "<title>Sloop for sale</title><p>Keel, mast, rudder, galley and a winch."}
    QuickShell(tmp_path).run("crawl", "boat", "--archive", write_warc(tmp_path / "new.warc", new), "--workers", "2")
    assert "https://new.example/item" in boats(webclass)


def test_worse_models_do_not_replace_the_old(webclass, monkeypatch):
    webclass("label", "--from", labels(range(12)))
    webclass("train")

    def in_use():
        webclass("train", "--save", "models.json")
        return Path("models.json").read_bytes()

    old = in_use()
    webclass("label", "--from", labels(range(12, 16)))
    monkeypatch.setattr("webclass.learn.training.TAUGHT", Hyperparameters({}, number_scale=0))  # blind to the page
    assert "That is worse, so your old models stay in use" in webclass("train")
    assert in_use() == old
    webclass("train", "--force")
    assert in_use() != old


def test_saved_models_serve_another_database(webclass, monkeypatch):
    webclass("label", "--from", labels(range(12)))
    webclass("train")
    webclass("train", "--save", "boats.json")
    webclass("train", "--forget")
    Path("cut.json").write_text(Path("boats.json").read_text(encoding="utf-8").replace('"bias":[', '"bias":[1,'))
    assert "is not a file that" in webclass("train", "--load", "cut.json", code=1)
    assert "is not a file that" in webclass("train", "--load", "labels.csv", code=1)
    webclass("train", "--load", "boats.json")
    assert json.loads(webclass("evaluate", labels(range(12, 16)), "--json"))["macro_f1"] == 1
    monkeypatch.setenv("WEBCLASS_DB", "other.db")
    monkeypatch.delenv("WEBCLASS_ONTOLOGY")
    assert "trained for the class boat" in webclass("train", "--load", "boats.json", code=1)


def test_wanted_pages_alone_are_enough_to_learn_from(webclass):
    Path("boats.csv").write_text("url\n" + "\n".join(YARD.format(number) for number in range(12)), encoding="utf-8")
    webclass("label", "--from", "boats.csv", "--class", "boat")
    assert "stored pages for contrast" in webclass("train")
    webclass("reanalyse")
    assert YARD.format(14) in boats(webclass)
    assert BOOKS.format(14) not in boats(webclass)


def test_proposed_turtle_loads_and_names_no_word_of_one_site(webclass, crawled):
    webclass("label", "--from", labels(range(12)))
    webclass("train", "--propose", "more.ttl")
    turtle = Path("more.ttl").read_text(encoding="utf-8")
    assert '"sloop"' in turtle
    assert "onlyx" not in turtle
    boat = load_ontology([crawled / "boat.ttl", "more.ttl"]).classes["boat"].node
    assert len(boat.all("wc:evidence")) > 2
    assert boat.all("wc:query")
    assert "exists" in webclass("train", "--propose", "more.ttl", code=1)


def test_labelled_values_train_a_ranker(webclass):
    assert boats(webclass)[YARD.format(15)]["berths"] != 17
    rows = [{"url": YARD.format(number), "class": "boat", "berths": 2 + number} for number in range(12)]
    Path("values.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    webclass("label", "--from", "values.jsonl")
    assert boats(webclass)[YARD.format(1)]["berths"] == 3
    assert "1.000 with a ranker, which is kept" in webclass("train")
    webclass("reanalyse")
    assert boats(webclass)[YARD.format(15)]["berths"] == 17


def test_evaluate_shows_figures_misses_and_scarcity(webclass):
    webclass("label", "--from", labels(range(4)))
    report = " ".join(webclass("evaluate").replace("─", "").split())
    assert "boat 0.500 0.500 0.500 4" in report
    assert "labelled \\ given boat junk boat 2 2 junk 2 2" in report
    assert f"junk taken for boat {BOOKS.format(1)}" in report
    assert "Too few examples to tell for boat (4), junk (4)" in report


def test_a_label_settles_its_page_at_once_and_can_be_removed(webclass):
    webclass("label", "https://yard0.example/old", "ketch")
    webclass("label", BOOKS.format(1), "junk")
    assert boats(webclass)[YARD.format(0)]["class"] == "Ketch"
    assert BOOKS.format(1) not in boats(webclass)
    webclass("label", BOOKS.format(1), "--remove")
    assert BOOKS.format(1) in boats(webclass)


def test_the_least_certain_pages_are_offered_first(webclass):
    offered = webclass("label", typed="yacht\njunk\ns\n\nq\n")
    assert "there is no class 'yacht'" in offered
    given = lines(webclass("label", "--list"))
    assert sorted(row["kind"] for row in given) == ["content", "junk"]
    assert all(int("".join(filter(str.isdigit, row["url"]))) % 2 for row in given)  # those that the weak rule took
    Path("todo.csv").write_text(webclass("label", "--uncertain", "5"), encoding="utf-8")
    assert not any(row["url"] in Path("todo.csv").read_text(encoding="utf-8") for row in given)
    assert Path("todo.csv").read_text(encoding="utf-8").startswith("url,class,guess,confidence,page_title")
    assert "Labelled 5 pages" in webclass("label", "--from", "todo.csv", "--class", "boat")


def test_listed_labels_read_back(webclass):
    webclass("label", YARD.format(1), "Ketch", "--value", "gear=oar", "--value", "gear=rope", "--value", "berths=")
    webclass("label", BOOKS.format(1), "boat", "--kind", "list")
    webclass("label", BOOKS.format(2), "junk")
    listed = webclass("label", "--list")
    assert lines(listed)[2]["values"] == {"gear": ["oar", "rope"], "berths": []}
    Path("all.jsonl").write_text(listed, encoding="utf-8")
    webclass("label", YARD.format(1), "--remove")
    webclass("label", "--from", "all.jsonl")
    assert webclass("label", "--list") == listed


def test_a_spreadsheet_file_is_read(webclass):
    text = f"My boats\r\n\r\nLink;Label;Berths;Gear;Notes\r\n {YARD.format(1)} ;BOAT;3;oar | rope;nice\r\n;;;;\r\n"
    Path("labels.csv").write_bytes(text.encode("utf-8-sig"))
    assert "passed over: notes" in webclass("label", "--from", "labels.csv")
    assert lines(webclass("label", "--list"))[0]["values"] == {"berths": ["3"], "gear": ["oar", "rope"]}


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("url,class\na.example,boat\nb.example,bote\n", "line 3: there is no class 'bote'"),
        ("url,class,berths\na.example,boat,many\n", "line 2: berths takes a whole number"),
        ("url,class,deadline\na.example,cfp,03/04/2031\n", "line 2: deadline takes a date as YYYY-MM-DD"),
        ("url,class,kind\na.example,boat,main\n", "line 2: 'main' is no kind"),
        ("url,class\n,boat\n", "line 2: '' is not a web address"),
        ("name,class\nTern,boat\n", "no header line names the column url"),
        ('{"url": "a.example", "class": "boat"}\n{"url": \n', "line 2: not JSON"),
        ('{"url": "a.example", "class": "boat"}\n[1]\n', "line 2: expected an object"),
    ],
)
def test_a_bad_file_changes_nothing(webclass, text, problem):
    Path("labels.txt").write_text(text, encoding="utf-8")
    assert problem in webclass("label", "--from", "labels.txt", code=1)
    assert webclass("label", "--list") == ""


def test_nothing_to_learn_from_is_said(webclass):
    assert "no page is labelled" in webclass("train", code=1)
    assert "Not stored yet: 1" in webclass("label", "https://far.example/", "boat")
    assert "no labelled page is stored" in webclass("train", code=1)
    webclass("label", YARD.format(1), "boat")
    assert "Too few examples" in webclass("train")


def _model():
    sure = {"a": 0.5, "b": 0.5}
    examples = [
        TrainingExample(f"s{n}", sure, Features({"w": {"ab"[n % 2], f"only{n}"}}), "ab"[n % 2]) for n in range(20)
    ]
    return fit(examples, Hyperparameters({"w": 1.0}))


def test_a_model_keeps_no_word_of_one_site_and_tolerates_a_changed_ontology():
    model = parse_models(dump_models({"m": _model()}))["m"]
    assert set(model.stored["words"]["w"]) == {"a", "b"}
    chances = model.refine({"a": 0.3, "b": 0.3, "new": 0.4}, Features({"w": {"a"}}))
    assert chances["new"] == 0.4
    assert chances["a"] > 0.5
    assert model.refine({"b": 1.0}, Features({"w": {"a"}})) == {"b": 1.0}


def test_teaching_is_kept_in_either_database(database):
    label_page(database, "https://a.example/x", "workshop", values={"deadline": ["2031-03-04"]})
    with database.write() as connection:
        save_training(connection, {"m": _model()}, {})
    teaching = load_teaching(database)
    expected = Label("https://a.example/x", Kind.CONTENT, "cfp", "Workshop", {"deadline": ["2031-03-04"]})
    assert list(teaching.labels.values()) == [expected]
    assert teaching.models["m"].outcomes == ["a", "b"]
