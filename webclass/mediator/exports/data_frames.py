"""Rows as a pandas DataFrame."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime
from typing import TYPE_CHECKING, Any

from webclass.errors import UserError
from webclass.knowledge import Datatype
from webclass.mediator.exports import ExportInfo
from webclass.mediator.exports.columns import dated, header_of, value_in

if TYPE_CHECKING:
    from pandas import DataFrame


def data_frame(rows: Iterable[Mapping[str, Any]], info: ExportInfo) -> "DataFrame":
    """Dates, times in UTC, whole numbers and flags get pandas' own types. So does a date attribute with no value."""
    try:
        import pandas as pd
    except ImportError:
        raise UserError("a DataFrame needs pandas: pip install pandas") from None
    attributes = info.page_class.attributes.values() if info.page_class else ()
    dates = [each.name for each in attributes if each.datatype is Datatype.DATE]
    listed, series = list(rows), {}
    for name in header_of(info):
        values = [value_in(row, name) for row in listed]
        typed = list(map(dated, values))
        kinds = {type(each) for each in typed if each is not None} or ({date} if name in dates else set())
        if kinds in ({date}, {datetime}):
            days = pd.Series(typed, dtype="datetime64[s]")
            series[name] = days if kinds == {date} else days.dt.tz_localize("UTC")
        else:
            series[name] = pd.Series(
                values, dtype="Int64" if kinds == {int} else "boolean" if kinds == {bool} else None
            )
    return pd.DataFrame(series)
