"""Puts the names of a model's features into plain words. The names themselves are keys in models/, and stay terse."""

import re

# The first pattern that matches the whole name rewrites it.
OF_A_VALUE = (
    (r"times said up to 1", "said once"),
    (r"times said (up to|over) (\d+)", r"said \1 \2 times"),
    (r"line up to 0", "on the first line"),
    (r"line up to (\d+)", r"within \1 lines of the top"),
    (r"line over (\d+)", r"over \1 lines from the top"),
    (r"line length (.*)", r"on a line of \1 characters"),
    (r"thousands of people (.*)", r"a city of \1 thousand people"),
    (r"(letters|words)( .*|) (up to|over) (\d+)", r"has \3 \4 \1\2"),
    (r"(.*) (up to|over) (\d+)", r"\2 \3 \1"),
    (r"in no heading", "not in a heading"),
    (r"in the (\w+) region", r"in the page's \1 part"),
    (r"grown from (.*)", r"built around a word for \1"),
    (r"label (above|after|before|below)", r"its label stands \1 it"),
    (r"(?:a plain step|(?:a deadline|another step), plain)", "its label names the step clearly"),
    (r"(?:a (\w+) step|(?:a deadline|another step), (\w+))", r"its label is \1\2"),
    (r"the page has the real one", "the page has a date for this very step"),
    (r"(?:for \w+|a stand-in), (.*)", r"\1"),
    (r"for (abstract|submission|notification|camera_ready)", r"the usual odds for the \1 step"),
)
OF_A_PAGE = (
    (r"alone, is (content|auxiliary|list|message|junk)", r"the chance, by itself, that its kind is \1"),
    (r"alone, is (.*)", r"the chance, by itself, that it is \1"),
    (r"class is (\w+)", r"the usual odds for a page of the class \1"),
    (r"values found", "the number of values that it gives"),
    (r"depth", "the number of folders in its address"),
    (r"has its own \w+ (\w+)", r"it gives its own \1"),
    (r"has (?!an? )\w+ (\w+)", r"it gives a value for \1"),
    (r"that page: exists", "the usual odds of belonging to a page near it"),
    (r"(.*): (values that .*|folders between)", r"\2 it and \1"),
    (r"(.*): (.*)", r"\1 \2"),
    (r"(is|has|names|stands) (.*)", r"it \1 \2"),
)


def plain(feature: str, wordings: tuple[tuple[str, str], ...]) -> str:
    """
    >>> plain("words in its label up to 4", OF_A_VALUE), plain("has cfp start_date", OF_A_PAGE)
    ('has up to 4 words in its label', 'it gives a value for start date')
    """
    matches = ((re.fullmatch(pattern, feature), wording) for pattern, wording in wordings)
    return next((match.expand(wording) for match, wording in matches if match), feature).replace("_", " ")


def plain_evidence(wording: str) -> str:
    """The wording with a word such as "0000" put as "a 4-digit number", since a model sees every digit as 0."""
    return re.sub(r'"(0+)" \(', lambda zeros: f"a {len(zeros[1])}-digit number (", wording)
