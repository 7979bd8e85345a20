"""The institutions that an affiliation names, and one spelling for each."""

import re
from enum import IntEnum
from functools import lru_cache

from rapidfuzz import fuzz

from webclass.knowledge import Ontology
from webclass.reading.folding import words
from webclass.values.grammar import alias_table
from webclass.values.names import EDGES, names_of, word_list
from webclass.values.places.gazetteer import country_code, gazetteer_of, key

SEPARATOR = re.compile(r"[,;/|()\[\]，、]| [-–—+@] |(?<=[a-z]{5})\. | \d{4,6}\b")
JOINT = re.compile(r" (?:and|&|et|und|e|y|at|na|no) ")
INNER_MARK = re.compile(r"['’](?=s\b)|(?<=\b[A-Z])\.(?=[A-Z]\b)")  # of "King's" and "U.C."
ARTICLE = re.compile(r"^[Tt]he ")
UNIVERSITY = "university"
LEAST_TITLE = 5  # words, without any that heads the name of a body
MOST_NAMED = 3
LONGEST_AFFILIATION = 400  # characters that are read


class _Part(IntEnum):
    """What a part of an affiliation is, from the least to the most telling."""

    NOTHING = 0  # a country, a post, an address or a title
    TOWN = 1
    UNIT = 2
    OTHER = 3
    INSTITUTION = 4
    UNIVERSITY = 5


class InstitutionNames:
    """Get one from `institution_names`."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology, self._names = ontology, names_of(ontology)
        self._words = alias_table(ontology, "InstitutionWords")
        self._dropped = self._names.links | word_list(ontology, "LegalForm")
        self._known, self._campuses, self._campused, self._roles = (
            frozenset(key(phrase) for phrase in ontology.concept(name))
            for name in ("KnownInstitution", "Campus", "Campused", "Role")
        )
        self._full = {
            " ".join(self._tokens(short)): full for short, full in alias_table(ontology, "InstitutionNames").items()
        }
        self.named_in = lru_cache(maxsize=8192)(self._named_in)
        self.spelling = lru_cache(maxsize=8192)(self._spelling)

    def _named_in(self, affiliation: str) -> tuple[str, ...]:
        """The main institution first. A department or a town counts only where there is nothing else.

        "Dept. of Physics, Univ. of Porto and CERN, Switzerland" names "Univ. of Porto" and "CERN".
        """
        parts = [(part, self._kind(part)) for part in self._parts(affiliation[:LONGEST_AFFILIATION])]
        best = max((kind for _, kind in parts), default=_Part.NOTHING)
        if best is _Part.NOTHING:
            return ()
        if best is _Part.INSTITUTION and "," in affiliation and not JOINT.search(affiliation):
            parts.reverse()  # an institute comes before its academy
        named = [(part, kind) for part, kind in parts if kind >= min(best, _Part.OTHER)]
        named.sort(key=lambda pair: pair[1] is not best)
        return tuple(self._without_unit(part) for part, _ in named[:MOST_NAMED])

    def _spelling(self, name: str) -> tuple[str, ...]:
        """Equal for the spellings of one name: "TU München", "Technical University of Munich, Germany", "TUM"."""
        first, *others = SEPARATOR.split(name)
        tokens = self._tokens(" ".join([first, *(each for each in others if not self._is_country(each))]))
        tokens = self._tokens(self._full[whole]) if (whole := " ".join(tokens)) in self._full else tokens
        if len(tokens) == 1 and tokens[0] not in self._known and self._is_town(tokens[0]):
            tokens.insert(0, UNIVERSITY)  # as an affiliation, "Bristol" is the University of Bristol
        if UNIVERSITY not in tokens:
            while len(tokens) > 1 and tokens[0] in self._known and gazetteer_of(self._ontology).knows(tokens[-1]):
                del tokens[-1]  # "IBM Research Zurich"
        elif len(tokens) == 2 and not word_list(self._ontology, "TwoUniversities").isdisjoint(tokens):
            return tuple(tokens)  # York University is not the University of York
        return tuple(sorted(set(tokens)))

    def company(self, name: str) -> str:
        """The well-known body that a name begins with, as "Samsung AI Centre" does, or nothing."""
        first, *rest = self._tokens(name) or [""]
        return first if first in self._known and UNIVERSITY not in rest else ""

    def is_known_university(self, name: str) -> bool:
        return self._is_known(name) and self._kind(name) is _Part.UNIVERSITY

    def is_title(self, text: str) -> bool:
        """Whether a text is more like a work's title: it is long, with no word such as "Institute"."""
        tokens = self._tokens(text)
        ends = {*tokens[:1], *tokens[-1:]}
        is_body = self._is_headed(tokens) or not word_list(self._ontology, "BodyWord").isdisjoint(ends)
        return text.count(" ") >= LEAST_TITLE - 1 and len(tokens) > 3 and (not is_body or "?" in text)

    def _is_known(self, name: str) -> bool:
        """Whether the name is no more than that of a well-known institution."""
        return key(name) in self._known or " ".join(self._tokens(name)) in self._full

    def _is_headed(self, tokens: list[str]) -> bool:
        heads = (self._names.institutions, self._names.units, self._known)
        return any(token in each for token in tokens for each in heads)

    def _tokens(self, name: str) -> list[str]:
        """A name's words, without small words and legal forms, and with one spelling of "university"."""
        tokens = []
        for word in words(INNER_MARK.sub("", name)).split():
            is_university = word[0] == "u" and (word.startswith("univer") or fuzz.ratio(word, UNIVERSITY) >= 80)
            if is_university and not word.startswith("universal"):
                tokens.append(UNIVERSITY)
            elif word not in self._dropped:
                tokens += self._words.get(word, word).split()
        return tokens

    def _is_town(self, text: str) -> bool:
        return any(each.own_name and each.thousands > 50 for each in gazetteer_of(self._ontology).cities(key(text)))

    def _is_country(self, text: str) -> bool:
        return bool(country_code(self._ontology, text.strip(" .")))

    def _parts(self, affiliation: str) -> list[str]:
        parts: list[str] = []
        for text in filter(None, (each.strip(EDGES) for each in SEPARATOR.split(affiliation))):
            before = self._tokens(parts[-1]) if parts else []
            has_campuses = UNIVERSITY in before and before[-1] in self._campused and key(text) in self._campuses
            # "University College, London" has no name without its town.
            is_unnamed = before[-1:] in (["college"], ["technology"]) and all(map(self._names.is_common, before))
            if has_campuses or (is_unnamed and self._names.units.isdisjoint(before) and self._is_town(text)):
                parts[-1] += f", {text}"
            else:
                parts += self._conjoined(text)
        return [ARTICLE.sub("", part) for part in parts]

    def _conjoined(self, text: str) -> list[str]:
        """Split "Lund University and CERN", but not "University of Science and Technology"."""
        for joint in JOINT.finditer(text):
            left, right = text[: joint.start()], text[joint.end() :]
            one, other = self._tokens(left), self._tokens(right)
            is_subject = all(map(self._names.is_common, other)) and not self._is_known(right)
            if not one or not other or is_subject or key(right) in self._campuses:
                continue
            is_whole = one[-1] in self._names.institutions or self._is_known(left) or self._is_country(left)
            stands_alone = self._is_headed(other) or right.partition(" ")[0].isupper()
            if (
                (is_whole and joint[0] != " at ")
                or (self._is_headed(one) and stands_alone)
                or self._is_headed(other[:1])
            ):
                return [left, *self._conjoined(right)]
        return [text]

    def _kind(self, part: str) -> _Part:
        tokens, names = self._tokens(part), self._names
        if not tokens or self.is_title(part) or self._is_country(part):
            return _Part.NOTHING
        spelling = set(self.spelling(part) if self._is_known(part) else tokens)
        if UNIVERSITY in spelling or "polytechnic" in spelling or {"institute", "technology"} < spelling:
            return _Part.UNIVERSITY if len(tokens) > 1 or self._is_known(part) else _Part.NOTHING
        if self._is_known(part) or tokens[0] in self._known or not names.institutions.isdisjoint(tokens):
            return _Part.INSTITUTION
        if not names.units.isdisjoint(tokens):
            return _Part.OTHER if "national" in tokens else _Part.UNIT
        is_post = tokens[-1] in self._roles or "".join(tokens) in names.suffixes
        if is_post or len(part) < 3 or re.search(r"\d{3}|@", part):
            return _Part.NOTHING
        if all(map(names.is_common, tokens)):
            return _Part.UNIT
        return _Part.TOWN if gazetteer_of(self._ontology).knows(key(part)) else _Part.OTHER

    def _without_unit(self, part: str) -> str:
        """Cut "Lund University Physics Department" and "MIT Media Lab" after the university."""
        tokens = part.split()
        for count in range(1, len(tokens)):
            name, rest = " ".join(tokens[:count]), self._tokens(" ".join(tokens[count:]))
            is_whole = self._is_known(name) or self._tokens(name)[-1:] == [UNIVERSITY]
            if (
                is_whole
                and self._kind(name) is _Part.UNIVERSITY
                and (not self._names.units.isdisjoint(rest) or (len(rest) == 1 and tokens[-1].isupper()))
            ):
                return name
        return part


@lru_cache(maxsize=8)
def institution_names(ontology: Ontology) -> InstitutionNames:
    return InstitutionNames(ontology)
