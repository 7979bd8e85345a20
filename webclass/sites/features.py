"""What the two decisions about a page's place in its site know of it. Every feature is a named number."""

import math
import re
from collections.abc import Iterable, Sequence

from webclass.classify.verdict import Kind
from webclass.resolve.spellings import year_in
from webclass.sites.addresses import DATED, FILE, TRANSLATION, ends_in_edition, folders, is_edition
from webclass.sites.groups import address_pattern, likeness
from webclass.sites.profiles import Profile
from webclass.sites.surroundings import Neighbour, Surroundings
from webclass.sites.templates import overlap, share_within

PATH_WORD = re.compile(r"[a-z]{3,}")
SAME_TEMPLATE = 0.5  # of two shapes

Features = dict[str, float]


def entity_features(page: Profile, name: str, around: Surroundings) -> Features:
    """For the question whether `page` is the main page of an entity of the class `name`."""
    features = _alone(page, name) | _template(page, name, around) | _group(page, name, around.beside)
    features |= _below(page, name, around.below) | _links_in(page, around) | _listed(page, name, around)
    features["stands for its folder"] = around.is_index
    others = around.above
    rivals = [each for each in others if name in each.page.main]
    namesakes = [each for each in rivals if _same_name(page, each.page, name) and not _other_edition(page, each.page)]
    features |= _among_editions(page, name, [each.page for each in rivals])
    chosen = {
        "the index above": next((each for each in others if each.is_index), None),
        "the likeliest main page near it": max(others, key=lambda each: each.page.best_main, default=None),
        "its likeliest rival": max(rivals, key=lambda each: each.page.main[name], default=None),
        "its likeliest namesake": max(namesakes, key=lambda each: each.page.main[name], default=None),
    }
    distinct = {id(each): each for each in chosen.values() if each}  # one page often has several of these roles
    relations = {number: _relation(page, name, each) for number, each in distinct.items()}
    for role, neighbour in chosen.items():
        if neighbour:
            features |= {f"{role}: {each}": value for each, value in relations[id(neighbour)].items()}
    return features


def home_features(page: Profile, home: Neighbour, homes: Sequence[Neighbour]) -> Features:
    """For the question whether `page` belongs to the entity whose main page is `home`, one of `homes`."""
    name = home.page.settled_class or ""
    nearer = [each for each in homes if len(each.folder) > len(home.folder)]
    rivals = {
        "a folder nearer to it is an entity's": any(each.is_index for each in nearer),
        "a folder nearer to it holds an entity": bool(nearer),
        "other entities in that page's folder": min(sum(each.folder == home.folder for each in homes) - 1, 4) / 2,
        "that folder is another entity's": any(
            each.is_index and each.folder == home.folder for each in homes if each is not home
        ),
    }
    return (
        _alone(page, name)
        | rivals
        | {f"that page: {each}": value for each, value in _relation(page, name, home).items()}
    )


def class_feature(name: str) -> str:
    return f"class is {name}"


def _alone(page: Profile, name: str) -> Features:
    path = page.address.partition("/")[2]
    step = path.rpartition("/")[2]
    own_name, chance = page.names.get(name, []), page.main.get(name, 0.0)
    others = sum(page.main.values()) - chance
    features: Features = {
        class_feature(name): 1,
        "alone, is a main page": _log_odds(chance),
        "alone, is another class's main page": others,
        "alone, is a main page if of no other class": _log_odds(chance / max(1.01 - others, chance, 0.01)),
        "alone, is of the class": page.classes.get(name, 0),
        "alone, is of another class": sum(page.classes.values()) - page.classes.get(name, 0),
        "is at the root": not path,
        "depth": min(len(folders(page.address)), 4),
        "is a file, not a folder": bool(FILE.search(step)),
        "is no web page": page.is_file,
        "its address ends in an edition": ends_in_edition(page.address),
        "its address is dated": bool(DATED.search(path)),
        "its address starts a user's folder": step.startswith("~"),
        "has a name": bool(own_name),
        "words in its name": min(len(own_name), 8) / 8,
        "its title has its name": share_within(own_name, page.title),
        "its title is its name": share_within(page.title, own_name),
        "its heading has its name": share_within(own_name, _first_heading(page)),
        "its heading is its name": share_within(_first_heading(page), own_name),
        "its address has its name": _mean(word in step.lower() for word in own_name) if own_name else 0,
        "its title has a short name": bool(page.short),
        "names an edition": bool(page.edition),
        "values found": min(len(page.found.get(name, ())), 8) / 4,
    }
    features |= {f"has {name} {attribute}": sureness for attribute, sureness in page.found.get(name, {}).items()}
    kinds = (Kind.CONTENT, Kind.AUXILIARY, Kind.LIST, Kind.MESSAGE, Kind.JUNK)
    return features | {f"alone, is {kind}": page.kinds.get(kind, 0) for kind in kinds}


def _relation(page: Profile, name: str, neighbour: Neighbour) -> Features:
    other = neighbour.page
    below = page.address[len(neighbour.folder) :]
    is_other_edition = _other_edition(page, other)
    features: Features = {
        "exists": 1,
        "is its folder's index": neighbour.is_index,
        "is this page's original": TRANSLATION.sub("", page.address) == TRANSLATION.sub("", other.address),
        "folders between": min(max(below.count("/") + ("?" in below) - 1, 0), 3),
        "is a main page of the class": other.main.get(name, 0),
        "is a main page of another class": sum(other.main.values()) - other.main.get(name, 0),
        **{f"is a main page of a {each}": chance for each, chance in other.main.items()},
        "is less likely one than this page": _log_odds(page.main.get(name, 0)) - _log_odds(other.main.get(name, 0)),
        "comes first": (-other.main.get(name, 0), other.plainness, other.id)
        < (-page.main.get(name, 0), page.plainness, page.id),
        "is of the same edition": bool(page.edition) and page.edition == other.edition,
        "is of another edition": is_other_edition,
        "is of another subclass": _subclass_difference(page, other, name),
        "lies outside this page's edition folder": is_edition(below) and _folder_year(below) != other.edition,
        "lies outside this page's user folder": "/~" in below,
        "has the same menu": overlap(page.menu, other.menu),
        "has the same lines": share_within(page.lines, other.lines),
        "has the same markup": likeness(page.shape, other.shape),
        "has a title part in common": overlap(page.title_parts, other.title_parts),
        "links here from its menu": other.has_in_menu(page),
        "links here from its text": other.links_in_text(page),
        "is in this page's menu": page.has_in_menu(other),
        "is linked from this page's text": page.links_in_text(other),
    }
    # The editions of a series share their names, and are entities all the same.
    return features if is_other_edition else features | _shared_identity(page, name, other)


def _shared_identity(page: Profile, name: str, other: Profile) -> Features:
    own_name, values, theirs = page.names.get(name, []), page.values.get(name, {}), other.values.get(name, {})
    agreeing = sum(theirs.get(attribute) == value for attribute, value in values.items())
    return {
        "has the same name": share_within(own_name, other.names.get(name, [])),
        "has this page's name in its title": share_within(own_name, [*other.title, *_first_heading(other)]),
        "is named in this page's title": share_within(other.name or other.title, page.title),
        "is named in this page's heading": share_within(other.name or other.title, _first_heading(page)),
        "has the same short name": bool(page.short) and page.short == other.short,
        "has another short name": bool(page.short) and page.short != other.short and page.short not in other.title,
        "values that agree": min(agreeing, 4) / 2,
        "values that differ": min(len(values.keys() & theirs.keys()) - agreeing, 4) / 2,
    }


def _subclass_difference(page: Profile, other: Profile, name: str) -> float:
    own, theirs = page.subclasses.get(name, {}), other.subclasses.get(name, {})
    shared = sum(min(chance, theirs.get(each, 0)) for each, chance in own.items())
    return max(1 - shared, 0) if own and theirs else 0


def _among_editions(page: Profile, name: str, rivals: Sequence[Profile]) -> Features:
    """Whether the page is all that its site has of an edition, or the likeliest of it."""
    if not (edition := edition_of(page)):
        return {}
    chance, same = page.main[name], [each for each in rivals if edition_of(each) == edition]
    undated = [each for each in rivals if not edition_of(each)]
    return {
        "is the likeliest page of its edition": all(each.main[name] < chance for each in same),
        "is the only page of its edition": not same,
        "a likely main page is of its edition": max((each.main[name] for each in same), default=0),
        "a likely main page names no edition": max((each.main[name] for each in undated), default=0),
        "other editions around it": min(len({edition_of(each) for each in rivals} - {edition, None}), 3) / 2,
    }


def _template(page: Profile, name: str, around: Surroundings) -> Features:
    """How much of the page is its own. Other editions are left out, since they copy each other."""
    others = [each.page for each in around.above if not _other_edition(page, each.page)]
    if not others:
        return {"has no page beside or above it": 1}
    own_name = page.names.get(name, [])
    heading = next((each for each in page.headings if all(each not in other.headings for other in others)), [])
    own_title = [word for word in page.title if 2 * sum(word in each.title for each in others) <= len(others)]
    own_values = [
        attribute
        for attribute, value in page.values.get(name, {}).items()
        if all(each.values.get(name, {}).get(attribute) != value for each in others)
    ]
    repeated = {part for each in others for part in each.title_parts}
    return {
        "the pages around it are of the class": _mean(each.classes.get(name, 0) for each in others),
        "the pages around it are main pages of the class": _mean(each.main.get(name, 0) for each in others),
        "lines that are the template's": share_within(page.lines, [line for each in others for line in each.lines]),
        "title parts that are the template's": share_within(page.title_parts, repeated),
        "its heading is the template's": bool(page.headings) and heading != page.headings[0],
        "words in its own heading": min(len(heading), 8) / 8,
        "its own heading has its name": share_within(own_name, heading),
        "its own heading is its name": share_within(heading, own_name),
        "its own heading is in its title": share_within(heading, page.title),
        "its own title has its name": share_within(own_name, own_title),
        "words in its own title": min(len(own_title), 8) / 8,
        "values that are its own": min(len(own_values), 6) / 3,
        **{f"has its own {name} {attribute}": 1 for attribute in own_values},
        "its name is in the template's title": _mean(share_within(own_name, each.title) > 0.6 for each in others),
        "its name is in the template's heading": _mean(
            share_within(own_name, _first_heading(each)) > 0.6 for each in others
        ),
    }


def _group(page: Profile, name: str, beside: Sequence[Profile]) -> Features:
    group = [each for each in beside if likeness(page.shape, each.shape) >= SAME_TEMPLATE]
    features: Features = {"pages beside it": len(beside) / 4, "pages in its group": len(group) / 4}
    if editions := [each for each in beside if ends_in_edition(page.address) and ends_in_edition(each.address)]:
        features["editions beside it are main pages"] = _mean(each.main.get(name, 0) for each in editions)
    if group:
        chances = [each.main.get(name, 0) for each in group]
        named = [each for each in group if each.names.get(name)]
        features |= {
            "its group are main pages": _mean(chances),
            "stands out from its group": _log_odds(page.main[name]) - _mean(map(_log_odds, chances)),
            "its group are another class's": _mean(sum(each.main.values()) for each in group) - _mean(chances),
            "its group are of the class": _mean(each.classes.get(name, 0) for each in group),
            "its group have other names": sum(not _same_name(page, each, name) for each in named) / len(group),
            "its group have the same name": sum(_same_name(page, each, name) for each in named) / len(group),
            "its group are in its menu": _mean(page.has_in_menu(each) for each in group),
        }
    return features


def _below(page: Profile, name: str, below: Sequence[Profile]) -> Features:
    if not below:
        return {}
    alike = _mean(each.classes.get(name, 0) for each in below)
    return {
        "pages below it": len(below) / 4,
        "pages below it are of the class": alike,
        "pages below it are of another class": _mean(sum(each.classes.values()) for each in below) - alike,
        "a page below it is a main page": max(each.main.get(name, 0) for each in below),
        "pages below it are main pages": _mean(each.best_main for each in below),
        "pages below it are editions": _mean(is_edition(each.address[len(page.address) :]) for each in below),
        "pages below it carry its name": _mean(share_within(page.names.get(name, []), each.title) for each in below),
        "pages below it have its menu": _mean(overlap(page.menu, each.menu) for each in below),
        "pages below it link to it": _mean(each.has_in_menu(page) or each.links_in_text(page) for each in below),
    }


def _links_in(page: Profile, around: Surroundings) -> Features:
    others = [each.page for each in around.above]
    return {
        "menus link to it": _mean(each.has_in_menu(page) for each in others) if others else 0,
        "a text links to it": any(each.links_in_text(page) for each in others),
    }


def _listed(page: Profile, name: str, around: Surroundings) -> Features:
    """What its address and the lists that link to it say."""
    folder_words = PATH_WORD.findall(page.address.partition("/")[2].rpartition("/")[0].lower())[-2:]
    features: Features = {
        "its address is usual for the class": name in page.usual_for,
        "its address is usual for another class": bool(page.usual_for) and name not in page.usual_for,
        **{f"its folder says “{word}”": 1 for word in folder_words},
    }
    if not around.lists:
        return features
    links = [each.link_to(page) for each in around.lists]
    classes = {each.listed_as for each in links} - {""}
    pattern = address_pattern(page.url)
    best = max(around.lists, key=lambda each: (each.link_to(page).listed_as == name, each.lists[pattern], each.id))
    return features | {
        "a list links to it": 1,
        "pages that list it": len(links) / 4,
        "is listed as the class": name in classes,
        "is listed as another class": bool(classes) and name not in classes,
        "a link to it has its title or heading": any(each.anchor in page.labels for each in links),
        "length of its list": math.log1p(best.lists[pattern]) / 3,
        "its list is a main page": best.best_main,
        "its list is a main page of the class": best.main.get(name, 0),
        "its list is a list of the class": best.kinds.get(Kind.LIST, 0) * best.classes.get(name, 0),
        **{f"is listed under “{word}”": 1 for each in links for word in PATH_WORD.findall(each.section)},
    }


def _folder_year(path: str) -> int | None:
    return None if DATED.search(path) else year_in(path)


def _first_heading(page: Profile) -> list[str]:
    return page.headings[0] if page.headings else []


def _same_name(page: Profile, other: Profile, name: str) -> bool:
    return share_within(page.names.get(name, []), other.names.get(name, [])) > 0.6


def _other_edition(page: Profile, other: Profile) -> bool:
    return bool(own := edition_of(page)) and (edition_of(other) or own) != own


def edition_of(page: Profile) -> int | None:
    """The year that the page states, or else the one that its address ends in."""
    return page.edition or (year_in(page.address.rpartition("/")[2]) if ends_in_edition(page.address) else None)


def _mean(values: Iterable[float]) -> float:
    """`statistics.fmean` takes several times as long over a generator."""
    return math.fsum(listed := list(values)) / len(listed)


def _log_odds(chance: float) -> float:
    """Scaled to about the range of the other features."""
    return math.log((chance + 0.01) / (1.01 - chance)) / 2
