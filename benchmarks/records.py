"""Short pages of papers and projects, as site generators make them from a record. The corpus has few such layouts.

The facts come from the corpus's labels and pages, and the layouts are invented.
"""

from html import escape

from webclass.reading import RawPage, Region, read

FOLDERS = {
    "paper": ("publication/", "publications/", "papers/", "paper/", "pubs/", "research/", "bibliography/"),
    "project": ("projects/", "project/", "research/", "research/projects/", "projetos/", "proyectos/"),
}
BIBTEX = """<pre>@article{{key{year},
  title={{{title}}},
  author={{{anded}}},
  journal={{{venue}}},
  year={{{year}}}
}}</pre>"""
# Each part of a page has several layouts, and a site keeps to one of each.
LAYOUTS = {
    "paper": (
        ("<h1>{title}</h1>", "<h2>{title}</h2>", "<h3>{title}</h3>"),
        (
            "<p>Published in <i>{venue}</i>, {year}</p>",
            "<p>Published in <i>{venue}</i>, {year}</p><p>{authors}</p>",
            "<p>{authors}</p><p>{venue}, {year}</p>",
            "<p>{authors} ({year}). {title}. <i>{venue}</i>.</p>",
            "<p><b>Authors:</b> {authors}</p><p><b>Venue:</b> {venue}</p><p><b>Year:</b> {year}</p>",
            "<dl><dt>Authors</dt><dd>{authors}</dd><dt>Journal</dt><dd>{venue}</dd><dt>Date</dt><dd>{year}</dd></dl>",
            "<ul>{listed}</ul><p>{venue} {year}</p>",
            "<p>Jan 1, {year}</p><p>{authors}</p><p>In <i>{venue}</i></p>",
            "<p>Autores: {authors}</p><p>Publicado em: {venue}, {year}</p>",
        ),
        ("", "", "<p>{text}</p>", "<p>{text}</p>", "<h2>Abstract</h2><p>{text}</p>", "<p><b>Abstract:</b> {text}</p>"),
        (
            '<p><a href="paper.pdf">Download the paper</a></p><p>Recommended citation: {authors} ({year}). '
            '"{title}." <i>{venue}</i>.</p>',
            "<p>Recommended citation: {authors}. {title}. {venue}, {year}.</p>",
            '<p><a href="paper.pdf">PDF</a> <a href="https://doi.org/10.1000/1">DOI</a></p>',
            '<p><a href="https://doi.org/10.1000/1">Read the article</a></p>',
            '<p><a href="paper.pdf">Paper</a> <a href="code.zip">Code</a></p><h3>BibTeX</h3>' + BIBTEX,
            "<h2>Citation</h2>" + BIBTEX,
            "",
        ),
    ),
    "project": (
        ("<h1>{title}</h1>", "<h2>{title}</h2>"),
        ("<p>{text}</p>", "<h2>Description</h2><p>{text}</p>", "<h3>Overview</h3><p>{text}</p>"),
        (
            "<p>Funded by the national research council, {year}–{later}.</p>",
            "<p><b>Duration:</b> {year} – {later}</p><p><b>Funding:</b> Research Foundation</p>",
            "<h3>Funding</h3><p>This project is supported by grant {year}17.</p>",
            "<p>Período: {year}–{later}</p><p>Financiamento: Fundação para a Ciência</p>",
        ),
        ("", "<h3>People</h3><ul>{listed}</ul>", "<p>Principal investigators: {authors}</p>"),
    ),
}


def facts_of(raw, values):
    """What a main page and its labelled values give the layouts, or None if it has no title or no paragraph."""
    values = {name: value["any"][0] if isinstance(value, dict) else value for name, value in values.items()}
    paragraphs = [each.text for each in read(raw).blocks if each.region is Region.MAIN and len(each.text) > 250]
    title = values.get("title") or values.get("name")
    return values | {"title": title, "text": "".join(paragraphs[:1])[:1500]} if title and paragraphs else None


def record_page(page_class, facts, people, layout):
    """`layout` is a random generator that is alike for all pages of one site."""
    authors, year = [escape(each) for each in facts.get("authors") or people], int(facts.get("year") or 2021)
    fields = {name: escape(str(facts.get(name) or "Proceedings")) for name in ("title", "text", "venue")}
    fields |= {"authors": ", ".join(authors), "anded": " and ".join(authors), "year": year, "later": year + 3}
    fields["listed"] = "".join(f"<li>{each}</li>" for each in authors)
    body = "".join(map(layout.choice, LAYOUTS[page_class])).format(**fields)
    return RawPage("", f"<title>{fields['title']}</title><body><article>{body}</article>".encode(), "text/html")
