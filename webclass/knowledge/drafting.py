"""Writes the first ontology file of a user's class."""

import json
import re
from collections.abc import Sequence
from string import Template

from webclass.errors import UserError
from webclass.knowledge.classes import RESERVED_COLUMNS, RESERVED_TABLES, SQL_NAME
from webclass.knowledge.loading import BUILT_IN
from webclass.knowledge.model import Ontology
from webclass.knowledge.nodes import PREFIXES

STARTERS = {path.stem: path for path in sorted((BUILT_IN / "starters").glob("*.tmpl"))}
ANY_TYPE = "Thing"
MONEY_FIELDS = (
    'wc:fields ( [ wc:field "amount" ; rdfs:range xsd:decimal ] [ wc:field "maximum" ; rdfs:range xsd:decimal ]'
    ' [ wc:field "currency" ] )'
)
# What `--attribute NAME:TYPE` says of an attribute besides its cue.
TYPES = {
    "text": "rdfs:range xsd:string",
    "list": "wc:valueType wc:Items",
    "date": "rdfs:range xsd:date",
    "integer": "rdfs:range xsd:integer",
    "number": "rdfs:range xsd:decimal",
    "flag": "rdfs:range xsd:boolean",
    "url": "rdfs:range xsd:anyURI",
    "duration": "rdfs:range xsd:integer ; wc:valueType wc:Duration",
    "money": f"rdfs:range wc:Record ; wc:valueType wc:Money ;\n    {MONEY_FIELDS}",
    "city": "wc:valueType wc:City",
    "country": "wc:valueType wc:Country",
    "email": "wc:valueType wc:Email",
}


def draft(ontology: Ontology, name: str, schema_type: str, phrases: Sequence[str], attributes: Sequence[str]) -> str:
    """Turtle for a class whose table is `name`. Each attribute is "NAME" or "NAME:TYPE"."""
    if not SQL_NAME.fullmatch(name) or RESERVED_TABLES.fullmatch(name):
        raise UserError(
            f'{name!r} cannot name a table: use a letter, then up to 29 letters, digits and _, and not "pages"'
        )
    if name in ontology.classes:
        raise UserError(f"there already is a class {name}, in {ontology.classes[name].root.own.files['wc:spider']}")
    if empty := [phrase for phrase in phrases if not re.search(r"\w", phrase)]:
        raise UserError(f"--says takes words, not {empty[0]!r}")
    schema_type = _schema_type(schema_type)
    own, label = name.title().replace("_", ""), name.replace("_", " ")
    said = list(phrases) or [label]
    body = Template(STARTERS.get(schema_type, STARTERS[ANY_TYPE]).read_text(encoding="utf-8"))
    plurals = (_quoted(_plural(phrase)) for phrase in said)
    lines = body.substitute(Class=own, phrases=", ".join(map(_quoted, said)), plurals=", ".join(plurals))
    declared = dict(_attribute(ontology, own, each) for each in attributes)
    if schema_type not in STARTERS or schema_type == ANY_TYPE:
        declared, lines = _with_title(name, declared, lines)
    for replaced in declared:
        lines = re.sub(rf"^:{replaced} .*\n(?: .*\n)*", "", lines, flags=re.MULTILINE)
    lines += "".join(declared.values())
    statements = re.findall(r"^(:\w+)(.*)", lines, flags=re.MULTILINE)
    columns = " ".join(each for each, terms in sorted(statements, key=lambda each: "MainHeading" not in each[1]))
    if len(declared) > 1:
        labels = ", ".join(_quoted(each.replace("_", " ")) for each in declared)
        lines += (
            "# A page that names several of the attributes is more likely one of the class.\n"
            f":{own} wc:evidence [ wc:says {labels} ; wc:different {min(len(declared), 3)} ; wc:certainty 0.45 ] .\n"
        )
    singles = [each for each, terms in statements if re.match(r" a owl:Functional(?!.*(MainHeading|Money))", terms)]
    if declared and singles:
        lines += "# Records of one name are different rows if they differ in any of these.\n"
        lines += f":{own} wc:differsBy {', '.join(singles)} .\n"
    parent = f" rdfs:subClassOf schema:{schema_type} ;" if schema_type else ""
    return "".join(
        [
            *(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in PREFIXES.items() if prefix != "rdf"),
            f"@prefix : <urn:own:{name}#> .\n\n",
            f'# The table and the spider are both "{name}". wc:query is what search engines are asked.\n',
            f':{own} a rdfs:Class ;{parent} wc:spider "{name}" ; wc:query {_quoted("{topic} " + said[0])} ;\n',
            lines,
            f":{own} wc:columns ( {columns} ) .\n",
        ]
    )


def _with_title(name: str, declared: dict[str, str], starter: str) -> tuple[dict[str, str], str]:
    """The attributes and the starter text, where a user's own title or name column replaces the starter's name."""
    called = [f"{prefix}{each}" for each in ("name", "title") for prefix in ("", f"{name}_")] + [name]
    title = next((each for each in called if TYPES["text"] in declared.get(each, "")), None)
    if title is None:
        return declared, starter
    statement = declared[title].replace(TYPES["text"], "wc:valueType wc:MainHeading")
    return declared | {title: statement}, re.sub(r"^:name .*\n", "", starter, flags=re.MULTILINE)


def _plural(phrase: str) -> str:
    """
    >>> _plural("funding opportunity"), _plural("class"), _plural("call for bids")
    ('funding opportunities', 'classes', 'calls for bids')
    """
    head, *rest = re.split(r"(?= (?:for|of) )", phrase, maxsplit=1)
    head = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|x|ch|sh)$", r"\1e", head))
    return "".join([head, "s", *rest])


def _schema_type(given: str) -> str:
    name = re.split(r"[/:]", given.strip().rstrip("/"))[-1]
    if given and not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*", name):
        raise UserError(f"--schema takes a schema.org type such as Recipe or JobPosting, not {given!r}")
    return next((each for each in STARTERS if each.lower() == name.lower()), name[:1].upper() + name[1:])


def _attribute(ontology: Ontology, own: str, given: str) -> tuple[str, str]:
    spelled, _, kind = given.partition(":")
    name, kind = re.sub(r"(?<=[a-z])(?=[A-Z])|[ -]", "_", spelled.strip()).lower(), kind.strip().lower() or "text"
    if not SQL_NAME.fullmatch(name) or name in RESERVED_COLUMNS:
        taken = ", ".join(sorted(RESERVED_COLUMNS))
        raise UserError(f"{spelled!r} cannot name a column: use up to 30 letters, digits and _, and none of {taken}")
    if kind not in TYPES and kind not in ontology.classes:
        raise UserError(f"--attribute {given}: the types are {', '.join([*TYPES, *ontology.classes])}")
    many = kind == "list" or kind not in TYPES
    terms = TYPES.get(kind) or f"rdfs:range <{ontology.classes[kind].node.ref.iri}>"
    terms += " ; wc:due false" * (kind == "date" and _is_no_deadline(ontology, name))
    words = _quoted(name.replace("_", " "))
    found_by = f"wc:cue {words} ; wc:under {words}" if many else f"wc:cue {words}"
    return name, f":{name}{'' if many else ' a owl:FunctionalProperty ;'} rdfs:domain :{own} ; {terms} ; {found_by} .\n"


def _is_no_deadline(ontology: Ontology, name: str) -> bool:
    """Whether the words of a date's name, in any order, are those of a meaning that is not `wc:due`."""
    meanings = (node for node in ontology.nodes.values() if node.is_a("wc:Meaning") and not node.one("wc:due", True))
    names = (each for node in meanings for called in node.all("wc:called") for each in called.split(","))
    return any({*each.split(), "date"} == {*name.split("_"), "date"} for each in names)


def _quoted(text: str) -> str:
    return json.dumps(text.encode(errors="ignore").decode(), ensure_ascii=False)
