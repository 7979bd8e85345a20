from support.people import name_of, value_of


def test_project_summary_and_funders(ontology):
    summary = "SEAGRID designs storage for the grids of small islands, so that they can run on tides and wind all year."
    html = f"""<p>This site uses cookies to remember your choices, and by reading on you agree to that
        use of cookies here.
        <h2>About</h2><p>{summary}<p>It is funded by the Swedish Research Council and the Lumen Foundation."""
    assert value_of(ontology, "project", "summary", html) == summary
    assert name_of(ontology, "project", "funders", html) == ["Swedish Research Council", "Lumen Foundation"]
