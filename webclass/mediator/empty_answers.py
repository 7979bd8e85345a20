"""Says why a search found nothing."""

from webclass.mediator.query import Query, QueryError, parse
from webclass.mediator.query.glossary import Glossary, glossary_of
from webclass.mediator.query.parsing import QueryPart
from webclass.store import Database
from webclass.store.search.conditions import EVERYTHING, Condition, NotBare, OfClass, all_of, any_of, conjuncts
from webclass.store.search.matches import Matches

MOST_PARTS = 12  # that are tried one by one
EMPTY_DATABASE = 'The database is empty. Fill it with `webclass crawl CLASS --query "TOPIC"`, or try `webclass demo`.'


def why_empty(database: Database, query: Query) -> str:
    """A sentence that names the word or filter that matches nothing, or the one without which something would match."""
    glossary = glossary_of(database.ontology)
    classes = any_of(*map(OfClass, query.classes))
    with database.read() as connection:

        def count(*conditions: Condition) -> int:
            return Matches(connection, all_of(*conditions)).total()

        if not count(EVERYTHING):
            return EMPTY_DATABASE
        if not count(classes):
            name, plural = query.classes[0], glossary.plural(database.ontology.classes[query.classes[0]].root)
            return f"No {plural} are stored yet. Run `webclass crawl {name}` to find some."
        if bare := count(*(each for each in conjuncts(query.condition) if not isinstance(each, NotBare))):
            return f"Nothing matches but {bare:,} known only by name. Add include:mentions to list such rows."
        parts = query.parts[:MOST_PARTS]
        for part in parts:
            if not count(classes, part.condition):
                failed = next((word for word in part.words if not count(classes, word.condition)), part)
                return _unmatched(failed, query, glossary)
        for part in reversed(parts):
            if rest := count(classes, *(other.condition for other in query.parts if other is not part)):
                return f"Nothing matches all of it. Without “{part.text}”, {rest:,} would."
    return "Nothing matches all of it. Leave out some words or filters."


def _unmatched(part: QueryPart, query: Query, glossary: Glossary) -> str:
    text = part.text.strip('"') if part.text.startswith('"') else part.text
    try:  # a filter may be one of another class than the one that is asked for
        parse(part.text, glossary.ontology, page_class=query.classes[0] if len(set(query.classes)) == 1 else None)
    except QueryError as error:
        return f"Nothing matches “{text}”: {error}"
    place = glossary.place_like(text)
    return f"Nothing matches “{text}”." + f" Did you mean {place}?" * bool(place)
