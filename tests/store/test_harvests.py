"""A harvest takes its steps on a snapshot, while others write."""

from webclass.store.frontier.forms import StoredHarvest, Submission, unqueued

KEY = "form", "cfp"
ROW = {"stage": "probing", "requests": 1, "started_at": 0.0, "memory": {}}


def step(database, query, results):
    with database.read() as snapshot:
        harvest = StoredHarvest(snapshot, KEY)
        harvest.submit(Submission(f"https://a.example/?q={query}", "q"))
        fresh = [harvest.add_results([f"https://a.example/{each}"]) for each in results]
    return harvest, list(map(len, fresh))


def test_of_two_steps_from_one_state_only_the_first_counts(database):
    (first, fresh), (second, _) = step(database, "one", "aab"), step(database, "two", "c")
    assert fresh == [1, 0, 1]
    assert (first.save(database, **ROW), second.save(database, **ROW)) == (True, False)
    with database.read() as connection:
        submitted, results = unqueued(connection, "cfp")
    assert (submitted, sorted(results)) == (
        ["https://a.example/?q=one"],
        ["https://a.example/a", "https://a.example/b"],
    )
    assert step(database, "two", "bc")[1] == [0, 1]


def test_a_step_that_changes_nothing_waits_for_no_writer(database, monkeypatch):
    step(database, "one", "a")[0].save(database, **ROW)
    monkeypatch.setattr(database, "write_shared", None)
    assert step(database, "one", "a")[0].save(database, **ROW)
