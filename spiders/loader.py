"""Makes a spider for each class of the ontology."""

from functools import cached_property

from scrapy import Spider
from scrapy.settings import BaseSettings
from scrapy.spiderloader import SpiderLoader

from webclass.crawling.components.defaults import read_environment, share_settings
from webclass.knowledge import Ontology, load_ontology
from webclass.spiders.generic import ClassSpider


class ClassSpiderLoader(SpiderLoader):
    """Loads a spider for each class, besides those of SPIDER_MODULES, which win if the names clash."""

    def __init__(self, settings: BaseSettings) -> None:
        super().__init__(settings)
        self._settings = settings

    @cached_property
    def _ontology(self) -> Ontology:
        settings = self._settings.copy()
        settings.frozen = False
        read_environment(settings)
        share_settings(settings)
        return load_ontology()

    def is_foreign(self, name: str) -> bool:
        return name in super().list()

    def load(self, spider_name: str) -> type[Spider]:
        if self.is_foreign(spider_name):
            return super().load(spider_name)
        page_class = self._ontology.page_class(spider_name)
        return type(f"{page_class.root.name}Spider", (ClassSpider,), {"name": page_class.name})

    def list(self) -> list[str]:
        return sorted({*super().list(), *self._ontology.classes})
