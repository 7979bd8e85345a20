"""People's names: telling them from other words, cleaning, splitting and comparing them."""

import re
from dataclasses import dataclass
from functools import lru_cache

from webclass.knowledge import Ontology, Phrases
from webclass.reading.folding import fold, words

LONGEST_NAME = 70
UNSPACED = r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3々]"
UNSPACED_NAME = re.compile(rf"{UNSPACED}{{1,3}} ?{UNSPACED}{{1,3}}")
BRACKETS = re.compile(
    r"[(\[（][^()\[\]（）]{0,120}[)\]）]|[“„«\"][^“”\"]{1,20}[”“»\"]|(?<= )['‘][A-Z]\w{1,19}['’](?= )"
)
MARKS = re.compile(r"[\d*∗†‡§¶⋆★✉♦♠♣#¹²³⁰-⁹\u200b-\u200f\ufeff\ue000-\uf8ff\u2600-\u27bf\U0001f000-\U0001faff]+")
PLAIN = re.compile(r"[A-Z][a-z]+(?: [A-Z][a-z]{3,})+")
TWO_CAPITALS = re.compile(r"[A-Z][^A-Z]*[A-Z]")
HAS_UNSPACED = re.compile(UNSPACED)
TITLE_END = re.compile(r"(?<=[a-z]{2}\.)(?=[A-Z])|(?<=^Dr\.)")  # "Prof.Lima"
GLUED = re.compile(r"(?<=[a-z]{2})(?:PhD|[A-Z][a-z]+)$")  # "QiuPostdoc", from two spans side by side
EDGES = " ,;:|/-–—•·>»"
NAME_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[-‐'’`´.\u0300-\u036f])*")
INITIALS = re.compile(r"(?:[^\W\d_]\.[- ]?){1,4}[^\W\d_]?|[^\W\d_]")
MAC = re.compile(r"\bMc[a-z]")
# The letters that Joerg, Haakon and Strauss have over Jörg, Håkon and Strauß. Yue is not Yu.
UMLAUT = re.compile(r"(?<=[aou])e(?=\w)|(?<=a)a|(?<=s)s")
RELATIVES = ({"jr", "sr"}, {"ii", "iii"}, {"jr", "iii"}, {"iii", "iv"}, {"filho", "neto"})
SEPARATOR = re.compile(r"[,;，、；·•|\n]| & ")


@lru_cache(maxsize=256)
def word_list(ontology: Ontology, name: str) -> frozenset[str]:
    """The folded words of the built-in `wc:WordList` of that name."""
    return frozenset(fold(" ".join(ontology.nodes[f"wc:{name}"].all("wc:words"))).split())


def lacks_capitals(text: str) -> bool:
    """A cheap test that no part of the text is a name."""
    return text.isascii() and not TWO_CAPITALS.search(text)


def _single_words(phrases: Phrases) -> frozenset[str]:
    return frozenset(fold(phrase) for phrase in phrases if " " not in phrase)


@dataclass(frozen=True, slots=True)
class _NamePart:
    """One word of a name, folded, with the particles before it."""

    bare: str
    particles: str = ""
    halves: tuple[str, ...] = ()  # of a hyphenated word

    @property
    def whole(self) -> str:
        return self.particles + self.bare

    def abbreviates(self, other: "_NamePart") -> bool:
        """Whether the two are equal, or one is the other's initial."""
        return self.bare in (other.bare, other.bare[0]) or other.bare == self.bare[0]

    def is_surname(self, other: "_NamePart") -> bool:
        """Whether the two are one surname, with or without its particles or the other half of a double one."""
        is_half = self.bare in other.halves or other.bare in self.halves
        return self.bare == other.bare or self.whole == other.whole or is_half


class Names:
    """Get one from `names_of`."""

    def __init__(self, ontology: Ontology) -> None:
        self.honorifics = word_list(ontology, "Honorific")
        self.suffixes = word_list(ontology, "NameSuffix")
        self.generations = word_list(ontology, "NameGeneration")
        self.particles = word_list(ontology, "NameParticle")
        self.links = word_list(ontology, "NameLink")
        self.joints = word_list(ontology, "NameJoint")
        self.institutions = _single_words(ontology.concept("UniversityWord") | ontology.concept("InstitutionWord"))
        self.units = _single_words(ontology.concept("UnitWord"))
        self.common = word_list(ontology, "CommonWord") | self.institutions | self.units
        self._conjunctions = word_list(ontology, "Conjunction")
        self.conjunction = re.compile(rf"(?:^| )(?:{'|'.join(sorted(self._conjunctions))}) ")
        self._endings = tuple(word_list(ontology, "CommonEnding"))
        self._heads = self.institutions | self.units
        self._given, self._surnames = word_list(ontology, "GivenName"), word_list(ontology, "Surname")
        self._acronyms = word_list(ontology, "CommonAcronym")
        self._surname_initials = word_list(ontology, "SurnameInitial")
        self._common_unspaced = word_list(ontology, "CommonUnspaced")
        self.person = lru_cache(maxsize=4096)(self._person)
        self._parts = lru_cache(maxsize=4096)(self._split_into_parts)

    def is_person(self, text: str) -> bool:
        return self.person(text) is not None

    def _person(self, text: str) -> str | None:
        """The clean name, if the text is one person's name and no more."""
        if len(text) > LONGEST_NAME or (" " not in text and text.isascii() and "." not in text):
            return None
        if lacks_capitals(text):
            return None
        name = self.clean(text)
        return name if self._is_clean_name(name) else None

    def is_familiar(self, name: str) -> bool:
        """Whether it starts with a frequent given name, or has a frequent surname."""
        parts = words(name).split()
        return bool(parts) and (parts[0] in self._given or not self._surnames.isdisjoint((parts[0], parts[-1])))

    def has_given_name(self, text: str) -> bool:
        """Whether the text starts with a frequent given name or an initial."""
        first = next(iter(words(text).split()), "")
        return len(first) == 1 or first in self._given

    def unusual(self, text: str) -> str | None:
        """The name, if the text would be one but for a surname that is also a word: "Tom Best"."""
        if len(text) > LONGEST_NAME or text.count(" ") > 4:
            return None
        name = self.clean(text)
        given, _, surname = name.rpartition(" ")
        is_word = surname.istitle() and surname.isalpha() and len(surname) < 8 and fold(surname) not in self._heads
        frequent = fold(given.partition(" ")[0]) in self._given
        return name if is_word and frequent and self._is_clean_name(f"{given} X.") else None

    def clean(self, text: str) -> str:
        """The name, given names first, without titles, degrees or marks: "Dr. SILVA, Ana*" gives "Ana Silva"."""
        if PLAIN.fullmatch(text) and text[: text.index(" ")].lower() not in self.honorifics:
            return text
        text = MARKS.sub(" ", BRACKETS.sub(" ", text))
        if not text.isascii() and len((latin := HAS_UNSPACED.sub(" ", text)).replace("、", " ").split()) > 1:
            text = latin  # the name is given in two scripts
        parts = [self._untitled(part) for part in text.split(",")]
        parts = [part for part in parts if part]
        generation = self._take_generation(parts)
        if len(parts) == 2 and self._is_surname_first(*parts):
            parts = [parts[1] + parts[0]]
        elif len(parts) == 1 and (tokens := parts[0])[0].isupper() and len(tokens[0]) > 3 and tokens[-1].istitle():
            surname = [token for token in tokens if token.isupper() and "." not in token]
            parts = [[token for token in tokens if token not in surname] + surname]
        name = ", ".join(" ".join(part) for part in parts)
        return " ".join(filter(None, [self.cased(name), generation]))

    def cased(self, name: str) -> str:
        """With words in capitals put in the usual case: "ANA VAN DER MCKAY" is "Ana van der McKay". Initials stay."""
        tokens = name.split()
        for place, token in enumerate(tokens):
            if not token.isupper() or "." in token:
                continue
            if name.isupper() and 0 < place < len(tokens) - 1 and len(token) > 1 and token.lower() in self.particles:
                tokens[place] = token.lower()
            elif len(token) > 3 or (name.isupper() and len(name) > 4 and re.search("[AEIOUY]", fold(token).upper())):
                tokens[place] = MAC.sub(lambda mac: "Mc" + mac[0][-1].upper(), token.title())
        return " ".join(tokens)

    def is_generation(self, text: str) -> bool:
        """Whether the text is no more than "Jr.", "III" or "Filho"."""
        return fold(text).strip(" .") in self.generations

    def split(self, text: str) -> list[str]:
        """The people of a run such as "A. Lima, Bo Chen and Eve Roy" or "Lima, A.; Chen, B."."""
        text = BRACKETS.sub(" ", text).replace(", & ", ", ")
        for run in (text.split(";"), self.conjunction.split(text)):
            if len(run) > 1 and all(part.count(",") == 1 and self.person(part) for part in run if part.strip()):
                return [name for part in run if (name := self.person(part))]
        pieces = [piece.strip() for part in SEPARATOR.split(text) for piece in self._conjoined(part)]
        people: list[str] = []
        unused = ""
        for piece in filter(None, pieces):
            if people and not unused and self.is_generation(piece):
                people[-1] = self.clean(f"{people[-1]}, {piece}")
                continue
            name = self.person(piece) or (unused and self.person(f"{unused}, {piece}"))
            if name:
                people.append(name)
            unused = "" if name else piece
        return people

    def keys(self, name: str) -> tuple[str, ...]:
        """Spellings that may be one person share one of these: a surname and an initial. The plainest comes first."""
        parts = self._parts(name)
        if len(parts) < 2:
            return ("".join(part.whole for part in parts),)
        first, *middle, last = parts
        surnames = [last.bare, last.whole, *last.halves, *(part.bare for part in middle[-1:] if len(part.bare) > 2)]
        keys = [f"{surname} {first.whole[0]}" for surname in surnames]
        is_turned = last.whole in self._given and first.whole not in self._given
        if not middle and len(first.whole) > 1 and (is_turned or self._surnames & {first.whole, last.whole}):
            keys.append(f"{first.whole} {last.whole[0]}")  # the surname may come first
        return tuple(dict.fromkeys(keys))

    def same(self, one: str, other: str) -> bool:
        """Whether the names agree as far as both are spelled out. Two people may still share them."""
        a, b = sorted((self._parts(one), self._parts(other)), key=len)
        if not a or {fold(name).split()[-1].rstrip(".") for name in (one, other)} in RELATIVES:
            return False
        wholes = [[part.whole for part in parts] for parts in (a, b)]
        if sorted(wholes[0]) == sorted(wholes[1]) or "".join(wholes[0]) == "".join(wholes[1]):
            return True
        # Ron is Ronald beside a rare surname, but Xiao Wang is not Xiaoming Wang.
        short, long = sorted((a[0].bare, b[0].bare), key=len)
        is_short_form = 2 < len(short) < len(long) - 2 and long.startswith(short) and a[-1].bare not in self._surnames
        if len(a) < 2 or not (is_short_form or a[0].abbreviates(b[0])):
            return False
        # The longer name may have middle names that the other lacks, and a second surname.
        has_two_surnames = len(b) > len(a) and len(a[0].whole) > 1 and len(a[-1].bare) > 3 and a[-1].is_surname(b[-2])
        rest = iter(b[1:-1])
        middles_agree = all(any(part.abbreviates(each) for each in rest) for part in a[1:-1])
        return middles_agree and (a[-1].is_surname(b[-1]) or has_two_surnames)

    def is_frequent(self, name: str) -> bool:
        """Whether many people are likely to bear the name: a frequent surname with a short or frequent given name."""
        parts = [part.whole for part in self._parts(name)]
        is_plain = len(parts) < 3 and all(
            len(part) < 6 or part in self._given or part in self._surnames for part in parts
        )
        return len(parts) < 2 or (is_plain and not self._surnames.isdisjoint(parts))

    def is_common(self, word: str) -> bool:
        """Whether a folded word is an ordinary one, and so no part of a name."""
        return word in self.common or (
            word.endswith(self._endings) and word[3:].endswith(self._endings) and len(word) > 8
        )

    def _split_into_parts(self, name: str) -> tuple[_NamePart, ...]:
        name = self.clean(name)
        if UNSPACED_NAME.fullmatch(name):
            return (_NamePart(name.replace(" ", "")),)
        tokens = UMLAUT.sub("", re.sub(r"[^\w-]+", " ", fold(name).replace("'", "").replace(".-", " "))).split()
        if len(tokens) > 2 and self.is_generation(name.rpartition(" ")[2]):
            del tokens[-1]
        parts, particles = [], ""
        for place, token in enumerate(tokens):
            halves = [half for half in token.split("-") if half]
            if len(token) > 1 and token in self.particles and 0 < place < len(tokens) - 1:
                particles += token
            elif halves:
                parts.append(_NamePart("".join(halves), particles, tuple(halves) if halves[1:] else ()))
                particles = ""
        return tuple(parts)

    def _conjoined(self, text: str) -> list[str]:
        """Split at "and", but keep "Ortega y Gasset" whole."""
        parts = self.conjunction.split(text)
        return [text] if len(parts) > 1 and not all(map(self.person, parts)) and self.person(text) else parts

    def _untitled(self, text: str) -> list[str]:
        tokens = (TITLE_END.sub(" ", text.strip(EDGES)) if "." in text else text.strip(EDGES)).split()
        while tokens and self._is_title(tokens[0]):
            del tokens[0]
        while tokens and fold(tokens[-1]).replace(".", "") in self.suffixes:
            del tokens[-1]
        if tokens and len(tokens[-1]) > 2 and not INITIALS.fullmatch(tokens[-1]):
            tokens[-1] = tokens[-1].rstrip(".!")
        return [token for token in tokens if token.strip(EDGES)]

    def _is_title(self, token: str) -> bool:
        folded = fold(token).replace("ª", "")
        if folded in self.honorifics or folded.replace(".", "") in self.honorifics:
            return not (len(token) == 4 and INITIALS.fullmatch(token))  # "M.S." and "P.R." are initials
        return ("." in folded or "-" in folded) and self.honorifics.issuperset(words(folded).split())

    def _is_surname_first(self, surname: list[str], given: list[str]) -> bool:
        if len(given) == 1 and len(given[0]) == 2 and given[0].isalpha() and given[0].isupper():
            return False  # a town and its state
        proper = [token for token in surname if token.lower() not in self.particles]
        return len(given) <= 3 and (len(proper) == 1 or all(INITIALS.fullmatch(token) for token in given))

    def _take_generation(self, parts: list[list[str]]) -> str:
        """Removes a "Jr." from wherever it stands among the parts between commas, and returns it."""
        for part in parts if sum(map(len, parts)) > 2 else ():
            if self.is_generation(part[-1]) and (len(part) > 1 or part is not parts[0]):
                word = part.pop().rstrip(".")
                parts[:] = filter(None, parts)
                return word.upper() if word[0] in "Ii" else word.title() + "." * (len(word) < 4)
        return ""

    def _is_clean_name(self, name: str) -> bool:
        if UNSPACED_NAME.fullmatch(name):
            return name[0] in self._surname_initials and not any(word in name for word in self._common_unspaced)
        tokens = name.split()
        if HAS_UNSPACED.match(name) or any(token.isupper() and token.lower() in self._acronyms for token in tokens):
            return False
        if not 2 <= len(tokens) <= 7 or tokens[-1].islower() or tokens[0].islower():
            return False
        proper = spelled = 0
        for token in tokens:
            if token in self.particles or (token is tokens[-1] and proper > 1 and self.is_generation(token)):
                continue
            if not NAME_WORD.fullmatch(token) or token.islower() or token.endswith(("'s", "’s")):
                return False
            proper += 1
            if not INITIALS.fullmatch(token):
                parts = words(token).split()
                glued = GLUED.search(token)
                if glued and glued[0].lower() in self.common:
                    return False
                if not parts or self.is_common(parts[-1]) or fold(token) in self._conjunctions:
                    return False
                spelled += not token.isupper() or len(tokens) > 2
        return spelled > 0 and 2 <= proper <= 5


@lru_cache(maxsize=8)
def names_of(ontology: Ontology) -> Names:
    return Names(ontology)
