"""The pages. Jinja escapes every value, so crawled text is never markup."""

from typing import Any

from flask import Blueprint, abort, current_app, redirect, render_template, request, url_for
from werkzeug import Response

from webclass.classify.teaching import LABELLED_KINDS
from webclass.learn.labelling import uncertain_pages
from webclass.mediator.exports import FORMATS
from webclass.mediator.facets import facets_of
from webclass.mediator.query import QueryError
from webclass.mediator.review import duplicate_pairs, duplicates_of, uncertain_deadlines
from webclass.mediator.rows import TABULAR_FORMATS
from webclass.mediator.timeline import next_deadlines, timeline_of
from webclass.mediator.web import endpoints, helpers
from webclass.mediator.web.access import COOKIE, is_same, return_path
from webclass.mediator.web.arguments import MAX_LIMIT, MAX_OFFSET, mediator, named_entity, number, searched, text
from webclass.mediator.web.editors import editor_of
from webclass.mediator.web.progress import progress_of
from webclass.mediator.web.sources import marked_lines, quoted, stored_document
from webclass.resolve.clock import Present
from webclass.resolve.rows import inverses
from webclass.store.curation.corrections import removed_rows
from webclass.store.curation.teaching import label_of, latest_labels, page_titles
from webclass.store.pages.placements import placed

pages = Blueprint("pages", __name__)
PAGE_SIZE = 50
STEPS_AT_HOME = 8
DEADLINES_TO_REVIEW, PAIRS_TO_REVIEW, PAGES_TO_REVIEW, LABELS_SHOWN = 10, 5, 15, 100
ROWS_TO_MERGE = 10
SOURCES_SHOWN = 40


@pages.record_once
def _add_helpers(state: Any) -> None:
    state.app.jinja_env.globals.update(helpers.FOR_TEMPLATES, kinds=LABELLED_KINDS)
    state.app.jinja_env.globals.update(formats=FORMATS, tabular_formats=TABULAR_FORMATS)


@pages.app_context_processor
def _common() -> dict[str, Any]:
    return {
        "classes": mediator().ontology.classes,
        "q": text("q"),
        "scope": text("class").lower(),
        "now": Present.at(),
    }


@pages.errorhandler(QueryError)
def _bad_query(error: QueryError) -> tuple[str, int]:
    return render_template("error.html", message=str(error), is_query=True), 400


@pages.get("/")
def home() -> str:
    everything = mediator().search()
    steps = next_deadlines(everything, STEPS_AT_HOME)
    totals = dict.fromkeys(mediator().ontology.classes, 0)
    for (name, _), count in everything.counts.items():
        totals[name] = totals.get(name, 0) + count
    return render_template("home.html", totals=totals, steps=steps)


@pages.get("/search")
def search() -> str:
    page = number("page", 1, 1, MAX_OFFSET // PAGE_SIZE)
    results = searched(PAGE_SIZE, (page - 1) * PAGE_SIZE)
    last_page = max(-(-results.total // PAGE_SIZE), 1)
    return render_template("search.html", results=results, page=page, last_page=last_page, now=results.query.now)


@pages.get("/facets")
def facets() -> str:
    """An HTML fragment with the facets. It is fetched after the table, so the table need not wait for the counts."""
    return render_template("facets.html", facets=facets_of(searched()))


@pages.get("/timeline")
def timeline() -> str:
    results, limit = searched(), number("limit", 150, 1, MAX_LIMIT)
    steps, more = timeline_of(results, limit, deadlines_only=not text("all"))
    longer = min(limit * 2, MAX_LIMIT) if more and limit < MAX_LIMIT else None
    return render_template("timeline.html", results=results, steps=steps, longer=longer, now=results.query.now)


@pages.get("/entity/<id>")
def entity(id: str) -> str:
    details, (page_class, found, _) = endpoints.entity(id), named_entity(id)
    return render_template(
        "entity.html",
        **details,
        page_class=page_class,
        inverses=inverses(mediator().ontology, page_class.name),
        sources=_judged(found["sources"][:SOURCES_SHOWN]),
    )


@pages.get("/entity/<id>/correct/<attribute>")
def editor(id: str, attribute: str) -> str:
    """An HTML fragment with the form that corrects an attribute."""
    page_class, found, state = named_entity(id)
    known = page_class.attributes.get(attribute) or abort(404, "There is no such attribute.")
    form = editor_of(page_class, known, found)
    return render_template("editor.html", entity=found, **state, editor=form, asked=attribute)


@pages.get("/entity/<id>/merge")
def merge(id: str) -> str:
    """An HTML fragment with rows to merge: the suggested duplicates, or those that a search finds."""
    (page_class, found, _), others, problem = named_entity(id), [], ""
    try:
        if text("q"):
            matches = (
                mediator().search(f"{text('q')} include:mentions", page_class.name, limit=ROWS_TO_MERGE).with_classes()
            )
            others = [each for of, each in matches if of is page_class and each["id"] != found["id"]]
        else:
            others = duplicates_of(mediator(), page_class, found, ROWS_TO_MERGE)
    except QueryError as error:
        problem = str(error)
    return render_template("merge.html", page_class=page_class, entity=found, others=others, problem=problem)


@pages.get("/source")
def source() -> str:
    database, url = mediator().database, text("url")
    if not (document := stored_document(database, url)):
        abort(404, "No readable copy of that page is stored.")
    about = mediator().entity(text("entity"))
    lines = marked_lines(database, document, about["id"] if about else None)
    return render_template("source.html", title=document.title or url, lines=lines, about=about, page=_judged([url])[0])


@pages.get("/review")
def review() -> str:
    database = mediator().database
    uncertain = uncertain_deadlines(database, Present.at(), DEADLINES_TO_REVIEW)
    with database.read() as connection:
        labels, label_count = latest_labels(connection, LABELS_SHOWN)
        titles = page_titles(connection, [each.url for each in labels])
    return render_template(
        "review.html",
        uncertain=[each._replace(candidates=quoted(database, each.candidates)) for each in uncertain],
        duplicates=duplicate_pairs(database, PAIRS_TO_REVIEW),
        pages=uncertain_pages(database, PAGES_TO_REVIEW),
        labels=[{"url": each.url, "title": titles.get(each.url), "label": each} for each in labels],
        label_count=label_count,
        removed=removed_rows(database),
    )


@pages.get("/crawl")
def crawl() -> str:
    progress = progress_of(mediator().database)
    return render_template("crawl.html", rows=progress.pop("classes"), **progress)


@pages.post("/sign-in")
def sign_in() -> Response:
    access = current_app.config["ACCESS"]
    if not is_same(request.form.get("token", "").strip(), access.token):
        abort(401, "That is not the token.")
    response = redirect(return_path(request), 303)
    is_https = (request.origin or request.url).startswith("https:")  # behind a proxy, only the browser knows
    response.set_cookie(COOKIE, access.open_session(), httponly=True, samesite="Lax", secure=is_https)
    return response


@pages.post("/sign-out")
def sign_out() -> Response:
    current_app.config["ACCESS"].sessions.discard(request.cookies.get(COOKIE))
    response = redirect(url_for("pages.home"), 303)
    response.delete_cookie(COOKIE)
    return response


def _judged(urls: list[str]) -> list[dict[str, Any]]:
    """The kind, class and label of each page."""
    with mediator().database.read() as connection:
        kinds, labels = placed(connection, urls), {url: label_of(connection, url) for url in urls}
    found = {url: kinds.get(url, (None, None)) for url in urls}
    return [{"url": url, "label": labels[url], "kind": kind, "page_class": name} for url, (kind, name) in found.items()]
