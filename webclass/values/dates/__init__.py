"""The dates of a page, with their times and zones."""

from webclass.values.dates.mentions import DateMention, Day
from webclass.values.dates.scan import dates_of

__all__ = ["DateMention", "Day", "dates_of"]
