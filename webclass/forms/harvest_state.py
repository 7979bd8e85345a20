"""What a harvest has tried and learned so far, and the queries that follow from it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest

from webclass.forms.model import Form
from webclass.forms.result_pages import ResultPage, count_words

BLANK = ""  # stands for the field of the query that leaves every field alone
MAX_WORDS = 3000
MAX_DRY_QUERIES = 12  # in a row, after which a field is given up
UNTRIED_YIELD = 100.0
RECENCY = 0.4

FormQuery = tuple[str, str]  # a field and its value


@dataclass
class HarvestState:
    """The state of one harvest. It is stored as JSON under the names of these fields."""

    furniture: list[str] = field(default_factory=list)  # the links of a response with no results: the template's
    stock_words: list[str] = field(default_factory=list)  # the words of that response
    always_denies: bool = False  # "no results" is in the site's template, perhaps hidden
    words: dict[str, int] = field(default_factory=dict)  # of the results so far
    tried: dict[str, list[str]] = field(default_factory=dict)
    dry: dict[str, int] = field(default_factory=dict)
    yields: dict[str, float] = field(default_factory=dict)  # new results a request, lately
    records: list[int] = field(default_factory=list)  # a hash of each result that has no page of its own

    def count_new(self, records: Sequence[int]) -> int:
        """Remembers the hashes of records, and returns how many were new."""
        new = set(records).difference(self.records)
        self.records += sorted(new)
        return len(new)

    def has_real_results(self, page: ResultPage) -> bool:
        """Whether the page's links are results, and not a site's suggestions after it has found nothing."""
        return self.always_denies or not page.says_no_results or bool(page.next_url)

    def learn_words(self, words: Counter[str]) -> None:
        known = Counter(self.words) + words
        for word in self.stock_words:
            known.pop(word, None)
        self.words = dict(known.most_common(MAX_WORDS))

    def note_query(self, name: str, fresh: int, pages: int) -> None:
        self.dry[name] = 0 if fresh else self.dry.get(name, 0) + 1
        self.yields[name] = RECENCY * fresh / pages + (1 - RECENCY) * self.yields.get(name, fresh / pages)

    def take(self, queries: Iterator[FormQuery]) -> FormQuery | None:
        """Returns the first query that has not been tried, and marks it as tried."""
        query = next((each for each in queries if each[1] not in self.tried.get(each[0], ())), None)
        if query:
            self.tried.setdefault(query[0], []).append(query[1])
        return query

    def probes(
        self, form: Form, box: str | None, known: Mapping[str, Sequence[str]], *word_lists: Sequence[str]
    ) -> Iterator[FormQuery]:
        """The queries that test a form: a blank one, then one from each list of words or values in turn."""
        sources = [[(box, word) for word in each] for each in word_lists if box]
        sources += [[(name, value) for value in values] for name, values in self._values(form, known).items()]
        return chain([(BLANK, "")], (query for group in zip_longest(*sources) for query in group if query))

    def queries(self, form: Form, box: str | None, known: Mapping[str, Sequence[str]]) -> Iterator[FormQuery]:
        """The queries that harvest a form.

        The field with the best recent yield comes first, and in it the commonest words.
        """
        values = self._values(form, known)
        if box:
            values[box] = [*self.words, *values.get(box, ())]
        alive = [name for name in values if self.dry.get(name, 0) < MAX_DRY_QUERIES]
        alive.sort(key=lambda name: -self.yields.get(name, UNTRIED_YIELD))
        return ((name, value) for name in alive for value in values[name])

    @staticmethod
    def _values(form: Form, known: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
        values = {}
        for each in form.inputs:
            if each.type in ("select", "radio"):
                values[each.name] = [option.value for option in each.options if option.value not in each.defaults]
            elif cells := known.get(each.name):
                values[each.name] = commonest_words(cells) or sorted(set(cells))
        return values


def commonest_words(texts: Sequence[str]) -> list[str]:
    return [word for word, _ in count_words(texts).most_common(MAX_WORDS)]
