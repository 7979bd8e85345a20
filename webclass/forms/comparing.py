"""Finds forms that are similar, and merges their fields into one schema."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from webclass.forms.mapping import matcher_for
from webclass.forms.matching import FieldMatch
from webclass.forms.model import Form, FormField
from webclass.forms.profiles import profiler_of
from webclass.knowledge import Ontology

MIN_SIMILARITY = 0.4


@dataclass(frozen=True)
class UnifiedField:
    label: str
    type: str
    options: list[str]
    names: dict[str, str]  # the field's name in each form that has it, by the form's id


class FormComparer:
    """Compares any of the given forms with the others."""

    def __init__(self, forms: Sequence[Form], ontology: Ontology) -> None:
        self._forms = forms
        self._matcher = matcher_for(forms, ontology)
        self._profiles = {form.id: profiler_of(ontology).of_fields(form.inputs) for form in forms}

    def similar(self, form: Form) -> list[tuple[Form, float]]:
        """The similar forms, best first, each with the share of the two forms' fields that match."""
        scored = [(other, self._similarity(form, other)) for other in self._forms if other.id != form.id]
        return sorted((each for each in scored if each[1] >= MIN_SIMILARITY), key=lambda each: (-each[1], each[0].id))

    def unified(self, group: Sequence[Form]) -> list[UnifiedField]:
        """The forms' fields with matching ones merged, the most widespread first.

        Two fields of one form never merge.
        """
        clusters = {(form.id, each.name): {form.id: each} for form in group for each in form.inputs}
        pairs = [
            (match, one.id, other.id) for one, other in combinations(group, 2) for match in self._matches(one, other)
        ]
        for match, one, other in sorted(pairs, key=lambda each: -each[0].belief):
            kept, joining = clusters[one, match.left], clusters[other, match.right]
            if kept.keys().isdisjoint(joining):
                kept.update(joining)
                clusters.update({(form_id, each.name): kept for form_id, each in joining.items()})
        distinct = {id(cluster): cluster for cluster in clusters.values()}.values()
        return sorted(map(_unify, distinct), key=lambda each: -len(each.names))

    def _similarity(self, one: Form, other: Form) -> float:
        return 2 * sum(match.belief for match in self._matches(one, other)) / max(len(one.inputs + other.inputs), 1)

    def _matches(self, one: Form, other: Form) -> list[FieldMatch]:
        return self._matcher.match(self._profiles[one.id], self._profiles[other.id])


def _unify(fields: dict[str, FormField]) -> UnifiedField:
    labels = Counter(each.label for each in fields.values() if each.label) or Counter(
        each.name for each in fields.values()
    )
    return UnifiedField(
        label=labels.most_common(1)[0][0],
        type=Counter(each.type for each in fields.values()).most_common(1)[0][0],
        options=list(dict.fromkeys(option.text for each in fields.values() for option in each.options if option.value)),
        names={form_id: each.name for form_id, each in fields.items()},
    )
