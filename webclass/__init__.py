"""Name a class of web page and get a live SQL table of it."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING, Any

from webclass import api
from webclass.api import CrawlResult, connect, crawl
from webclass.errors import UserError

__all__ = ["CrawlResult", "UserError", "connect", "crawl", "extract"]

if TYPE_CHECKING:
    from webclass.api import extract
else:
    # `extract` names both a function and a subpackage, and importing the subpackage would replace the function.
    # So the one object is both: the subpackage, which can be called.
    class _CallablePackage(ModuleType):
        __call__ = staticmethod(api.extract)

        def __reduce__(self) -> tuple[Any, ...]:  # so that a process pool can be given it
            return importlib.import_module, (self.__name__,)

    extract = importlib.import_module("webclass.extract")
    extract.__class__, extract.__doc__, extract.__wrapped__ = _CallablePackage, api.extract.__doc__, api.extract
