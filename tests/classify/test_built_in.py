"""The built-in rules and models, on pages of kinds that the training corpus hardly has."""

# ruff: noqa: E501

import pytest

from support.pages import findings
from support.pdfs import Text, pdf_bytes
from webclass.analysis import Analyser
from webclass.classify.classifier import Classifier
from webclass.reading import RawPage
from webclass.resolve.digest import digest
from webclass.resolve.memory import resolve_all


def page(title, *paragraphs, menu="", head=""):
    links = "".join(f'<a href="/{item.replace(" ", "-")}">{item}</a> ' for item in menu.split(", ") if item)
    body = "".join(each if each.startswith("<") else f"<p>{each}</p>" for each in paragraphs)
    return (
        f"<html><head><title>{title}</title>{head}</head><body><nav>{links}</nav><h1>{title}</h1>{body}</body></html>"
    )


def listed(template, count):
    return "<ul>" + "".join(f"<li>{template.format(number=number)}</li>" for number in range(count)) + "</ul>"


DATES = (
    "<h2>Important dates</h2>",
    "Submission deadline: 3 March 2031",
    "Notification of acceptance: 9 May 2031",
)
MAIL = '<ul><li>Previous message: <a href="1.html">Lost keys</a><li>Next message: <a href="3.html">Lunch</a></ul>'

PAGES = {
    "content cfp Conference": [
        ("/", page("TIDE 2031: 9th International Conference on Tidal Energy", "Bergen, Norway, 4-6 June 2031", *DATES, menu="Call for Papers, Venue, Registration, Committees")),
        ("/2031/", page("XII Simpósio Brasileiro de Marés", "O simpósio será realizado em Recife.", "<h2>Datas importantes</h2>", "Prazo de submissão: 3 de março de 2031", "Notificação: 9 de maio", menu="Chamada de Trabalhos, Inscrições, Programação, Comitês")),
        ("/", page("IV Congreso Internacional de Estudios del Mar", "El congreso se celebrará en Vigo.", "<h2>Fechas importantes</h2>", "Fecha límite de envío de resúmenes: 3 de marzo de 2031", menu="Convocatoria, Inscripción, Programa, Sede")),
        ("/", page("Colloque international : écrire la mer", "Le colloque se tiendra à l'Université de Brest.", "<h2>Appel à communications</h2>", "Date limite de soumission : 3 mars 2031", "<h2>Comité scientifique</h2>", "Anne Morel")),
        ("/", page("14. Jahrestagung Küstenforschung 2031", "Die Tagung findet an der Universität Kiel statt.", "<h2>Wichtige Termine</h2>", "Einreichung der Beiträge: 3. März 2031", "Benachrichtigung: 9. Mai 2031", menu="Programm, Anmeldung, Anreise")),
    ],
    "content cfp Workshop": [("/", page("2nd Workshop on Kelp Models", "The workshop is co-located with TIDE 2031.", *DATES))],
    "content cfp LiveEvent": [("/", page("Summer School on Ocean Data 2031", "The school offers lectures and hands-on sessions to PhD students.", "Application deadline: 3 March 2031", menu="Speakers, Venue, Registration, Schedule"))],
    "content cfp SpecialIssue": [
        ("/journal/tides/special_issues/kelp", page("Special Issue: Kelp Forests under Stress", "<h2>Guest Editors</h2>", "Prof. Dr. Ana Lima, University of Porto", "Dear Colleagues,", "This Special Issue welcomes original research articles and reviews on kelp.", "Deadline for manuscript submissions: 3 March 2031", "<h2>Keywords</h2>", "kelp; warming", menu="Journals, Editorial Board, Submit, Author Guidelines")),
        ("/revista/announcement/view/41", page("Chamada para dossiê: memórias do mar", "A revista recebe artigos inéditos para o dossiê, organizado por Ana Lima (Universidade de Recife).", "Prazo de submissão: 3 de março de 2031")),
    ],
    "content cfp PublicationCall": [("/calls/details/77", page("Call for Chapters: Handbook of Tidal Farming", "We invite chapter proposals for this book, edited at the University of Porto.", "Full chapters are due in July.", *DATES))],
    "auxiliary cfp": [("/2031/venue.html", page("Venue | TIDE 2031", "The conference takes place at the harbour campus. Several hotels are near.", menu="Home, Call for Papers, Venue, Registration, Committees"))],
    "message cfp": [("/pipermail/tides/2031-January/000002.html", page("[tides] CfP: TIDE 2031", MAIL, "Call for papers: 9th International Conference on Tidal Energy", *DATES))],
    "list cfp": [
        ("/", page("Ocean conference deadlines", listed('<a href="https://c{number}.example/">SEA{number} 2031</a> International Conference on Topic {number}. Deadline: 3 March 2031', 20))),
        ("/cfp/call?topic=tides", page("Tides: Calls for Papers for conferences, workshops and journals", listed('<a href="/event?id={number}">SEA{number} 2031</a> Workshop on Topic {number}, Jun 4, 2031, Bergen', 20))),
    ],
    "content paper JournalArticle": [("/article/12", page("Kelp grows faster in cold water", "<h2>Abstract</h2>", "We show that it does.", head='<meta name="citation_title" content="Kelp"><meta name="citation_author" content="Lima, Ana"><meta name="citation_journal_title" content="Tides">'))],
    "content paper BookChapter": [("/chapter/12", page("Kelp in folklore", "<h2>Abstract</h2>", "This chapter retells it.", head='<meta name="citation_title" content="Kelp"><meta name="citation_author" content="Lima, Ana"><meta name="citation_inbook_title" content="Sea Tales">'))],
    "content paper Thesis": [("/handle/1/2", page("Marés e algas", "<h2>Resumo</h2>", "Esta tese estuda as marés.", head='<meta name="citation_title" content="Marés"><meta name="citation_author" content="Lima, Ana"><meta name="citation_dissertation_institution" content="UFPE">'))],
    "list paper": [("/index.php/tides/issue/view/3", page("Vol. 4 No. 2 (2031) | Journal of Tides", listed('<a href="/article/view/{number}">A rather long study of the tides of harbour number {number}</a> Ana Lima', 12), menu="Current, Archives, About"))],
    "content researcher": [
        ("/~alima/", page("Ana Lima", "I am an assistant professor at the University of Porto. My research is on kelp.", menu="Publications, Teaching, CV")),
        ("/people/ana-lima", page("Ana Lima | Department of Biology", "Associate Professor", "Office: 2.14", "Phone: 555 0101", "<h2>Research interests</h2>", "Kelp", "<h2>Education</h2>", "PhD, University of Porto", menu="Undergraduate, Graduate, People, Research, News")),
        ("/", page("Claire Morel", "Je suis maîtresse de conférences à l'Université de Brest. Mes recherches portent sur les marées.", menu="Publications, Enseignement")),
        ("/", page("Dr. Jonas Weber", "Ich bin wissenschaftlicher Mitarbeiter an der Universität Kiel.", menu="Publikationen, Lehre, Lebenslauf")),
        ("/", page("Marta Ruiz", "Soy profesora titular en la Universidad de Vigo. Mi investigación trata de las mareas.", menu="Publicaciones, Docencia")),
    ],
    "list researcher": [("/directory", page("Faculty Directory | Biology", listed('<a href="/people/p{number}">Ana Lima</a>, Professor of Biology', 15), menu="Undergraduate, Graduate, Research"))],
    "content organization ResearchGroup": [
        ("/", page("Kelp Ecology Lab", "Our lab at the University of Porto studies kelp.", menu="People, Research, Publications, Join us")),
        ("/", page("Grupo de Pesquisa em Marés", "O grupo de pesquisa da Universidade Federal do Ceará estuda marés.", menu="Equipe, Publicações, Projetos")),
    ],
    "content organization Department": [("/", page("Department of Marine Biology | University of Porto", "The department offers degrees and does research on the sea.", menu="Undergraduate, Graduate, Admissions, Faculty, Research, Seminars"))],
    "content organization Institute": [("/", page("Institute for Coastal Research", "The institute brings together researchers of three universities.", menu="About, People, Research, Publications, Events"))],
    "content organization Society": [("/", page("European Society for Tidal Science", "The society is a scientific association that promotes research on tides and holds a yearly conference.", menu="About, Board, Membership, Conferences, Awards, Bylaws"))],
    "content project": [
        ("/", page("KELPNET", "The project builds sensors for kelp farms with five universities.", "This project has received funding from Horizon Europe under grant agreement 1234.", menu="Objectives, Consortium, Deliverables, Publications")),
        ("/", page("Projekt WATTBLICK", "Das Projekt erforscht das Watt an der Universität Kiel. Es wird vom BMBF gefördert.", "Laufzeit: 2029-2032", menu="Projekt, Projektpartner, Arbeitspakete, Publikationen")),
    ],
    "junk": [
        ("/people/x", page("Page not found | Kelp Ecology Lab", "Sorry.", menu="People, Research, Publications, Join us")),
        ("/pipermail/tides/2031-January/000001.html", page("[tides] Lost keys", MAIL, "Has anyone seen them?")),
        ("/teaching/bio101/", page("BIO 101, Fall 2031", "Instructor: Professor Ana Lima, University of Porto", "Office hours are on Monday. Homework counts for half of the grading, the midterm for the rest.", menu="Syllabus, Schedule, Assignments")),
        ("/", page("Tom Baker", "I am a freelance web developer and designer. Hire me!", menu="Projects, Blog, Resume, Contact")),
        ("/", page("Acme Labs", "Our research team builds the best kelp snacks.", menu="Products, Pricing, Careers, Team, Book a demo")),
        ("/", page("Harbour Jazz Festival 2031", "Three days of music by the sea.", menu="Tickets, Programme, Venue, Sponsors")),
        ("/workshops/pottery", page("Pottery workshop for beginners", "The workshop will take place on Saturday. Clay and tea are included for 40 euros.", menu="Shop, Gift cards, Checkout")),
        ("/", page("Chess Club", "We are a student club at the University of Porto and play every Friday.", menu="Committee, Events, Join, Gallery")),
        ("/jobs/12", page("Postdoc in kelp ecology", "The University of Porto seeks a researcher. The successful candidate has a PhD.", "<h2>Qualifications</h2>", "Salary is good. Send a cover letter. Application deadline: 3 March 2031")),
        ("/", page("kelpy", "An open source project to simulate kelp.", "<h2>Installation</h2>", "pip install kelpy", menu="Documentation, Getting started, API reference, Changelog")),
        ("/", ""),
    ],
    "frame": [
        ("/", '<meta http-equiv="refresh" content="0; url=/2031/"><p>Moved.</p>'),
        ("/", '<frameset><frame src="menu.html"><frame src="main.html"></frameset>'),
    ],
}  # fmt: skip


@pytest.mark.parametrize(
    ("expected", "path", "html"),
    [pytest.param(expected, *each, id=f"{expected} {number}") for expected, pages in PAGES.items() for number, each in enumerate(pages)],
)  # fmt: skip
def test_a_page_is_recognised(ontology, expected, path, html):
    classifier, found = Classifier(ontology), findings(html, ontology, f"https://site.example{path}")
    verdict = classifier.categorise(found)
    classifier.classify(found, verdict)
    assert [verdict.kind, verdict.page_class, verdict.subclass][: len(expected.split())] == expected.split()
    assert sum(verdict.kinds.values()) == pytest.approx(1, abs=0.01)
    assert bool(verdict.reason) == (verdict.page_class is None)


def test_the_host_is_no_evidence(ontology):
    classifier, html = Classifier(ontology), page("Tides", "The sea comes and goes, says research.")
    hosts = ("shop.example", "workshop-2031.lab.university.example")
    one, other = (classifier.categorise(findings(html, ontology, f"https://{host}/")) for host in hosts)
    assert one == other


def test_a_page_with_a_map_is_no_frame(ontology):
    html = page("Ana Lima", "PhD candidate, University of Porto", '<iframe src="https://maps.example/"></iframe>', menu="Home, Research, Publications, Members")  # fmt: skip
    verdict = Classifier(ontology).categorise(findings(html, ontology, "https://site.example/ana.html"))
    assert (verdict.kind, verdict.page_class) == ("content", "researcher")


def test_grounds_quote_the_page(ontology):
    grounds = Classifier(ontology).grounds(findings(PAGES["content cfp Workshop"][0][1], ontology))
    assert any(each.conclusion == "cfp" and '"important dates"' in each.wording for each in grounds)
    assert grounds[-1].conclusion == "cfp"
    assert "the built-in model" in grounds[-1].wording


PROSE = ["We show in this paper that kelp grows faster in the cold water of northern harbours than elsewhere."] * 40
FILES = {
    "Thesis": ([Text("Kelp in Cold Water", 20), "Ana Lima", "A thesis submitted in partial fulfilment of the degree of", "Doctor of Philosophy", "University of Porto"], [Text("Abstract", 14), *PROSE]),
    "TechnicalReport": ([Text("Kelp in Cold Water", 20), "Ana Lima, University of Porto", "Technical Report 31-04", Text("Abstract", 14), *PROSE],),
    "cv": ([Text("Ana Lima", 20), "Professor, University of Porto", Text("Education", 14), "PhD, 2020", Text("Employment", 14), Text("Awards", 14), Text("Teaching", 14), Text("Publications", 14), *["A. Lima et al. Kelp. Journal of Tides, 2029."] * 30],),
    "invoice": ([Text("Invoice", 20), "Bill to: University of Porto", "Conference registration, TIDE 2031", "Subtotal 400", "Amount due 480"],),
    "call": ([Text("Call for Papers: TIDE 2031", 20), "9th International Conference on Tidal Energy, University of Bergen", "We invite unpublished papers. Topics of interest include, but are not limited to, tides.", Text("Important Dates", 14), "Submission deadline: 3 March 2031", "Notification: 9 May 2031", Text("Program Committee", 14), "Ana Lima"],),
    "slides": ([Text("Kelp in Cold Water", 30), "Ana Lima, University of Porto"], [Text("Introduction", 24), "We propose kelp"], [Text("Results", 24)], [Text("Conclusion", 24)], [Text("References", 24), "Lima et al."]),
}  # fmt: skip


@pytest.mark.parametrize(
    ("name", "expected"),
    [("Thesis", "Thesis"), ("TechnicalReport", "TechnicalReport"), ("call", "Conference"), ("cv", None), ("invoice", None), ("slides", None)],
)  # fmt: skip
def test_a_pdf_is_recognised(ontology, name, expected):
    body = pdf_bytes(*FILES[name], size=(842, 595) if name == "slides" else (595, 842))
    analysis = Analyser(ontology).analyse(RawPage("https://site.example/files/31.pdf", body, "application/pdf"))
    rows = resolve_all([digest(analysis, ontology)], ontology).rows.values()
    assert [row.data["class"] for row in rows if row.data["url"]] == [expected] * bool(expected)
