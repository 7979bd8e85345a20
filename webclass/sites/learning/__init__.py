"""Learns where a site's template puts each column of a class. `learner` is the way in.

1. `lists` follows the user's seeds to the records and their pages, of which a sample makes a `template`.
2. `fields` splits each page or record into the texts that could be values.
3. `from_examples` finds the user's values among them. For a column with no example, `from_names` takes the `guesses`
   that match its name and kind (`columns`). Either way the result is a few examples.
4. `slots` chooses, among the selectors in `proposals`, the one that reproduces those examples and suits the sample.
5. `assigning` gives each column its slots, `redesigns` finds them again on changed pages, and they become wrappers.
"""
