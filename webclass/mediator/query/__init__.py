"""The query language: a query is tokenised, its plain language becomes filters, and it is parsed into conditions."""

from webclass.mediator.query.parsing import Query, parse
from webclass.mediator.query.tokens import QueryError

__all__ = ["Query", "QueryError", "parse"]
