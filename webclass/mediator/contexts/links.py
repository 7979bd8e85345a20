"""The graph of the stored pages' links. A node is an `address`, and a redirect is its target."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

import networkx as nx

from webclass.errors import UserError
from webclass.store import Connection
from webclass.store.curation.contexts import redirects
from webclass.store.pages.pages import iter_links
from webclass.urls import MAX_REDIRECTS, address


class LinkGraph:
    def __init__(self, connection: Connection, named: Iterable[str]) -> None:
        """Loads the links between stored pages. A page that is not stored becomes a node only if it is `named`."""
        self._moved = {address(url): address(target) for url, target in redirects(connection).items()}
        wanted = tuple(self._node(url).rstrip("*") for url in named)
        self.graph = nx.DiGraph()
        self.graph.add_nodes_from(sorted(self._node(url) for url, _ in iter_links(connection)))
        for url, links in iter_links(connection):
            source = self._node(url)
            targets = sorted(set(map(self._node, links)) - {source})
            self.graph.add_edges_from((source, to) for to in targets if to in self.graph or to.startswith(wanted))

    def _node(self, url: str) -> str:
        node = address(url)
        for _ in range(MAX_REDIRECTS):
            if node not in self._moved:
                break
            node = self._moved[node]
        return node

    def nodes(self, urls: Iterable[str]) -> set[str]:
        """The nodes of the URLs. A URL that ends with * stands for every page whose address starts with it."""
        found: set[str] = set()
        for node in map(self._node, urls):
            found |= {each for each in self.graph if f"{each}/".startswith(node[:-1])} if node[-1:] == "*" else {node}
        return {each for each in found if each in self.graph}

    def reached(self, test: str, urls: Sequence[str], hops: int) -> set[str]:
        """The nodes that link to the URLs, that these link to, or that are within `hops` links, as `test` says."""
        if test != "links-to" and (unknown := [url for url in urls if not self.nodes([url])]):
            raise UserError(f"no stored page is at {unknown[0]}; crawl it first")
        if test == "near":
            return self._around(self.nodes(urls), hops)
        neighbours = self.graph.pred if test == "links-to" else self.graph.succ
        return {each for node in self.nodes(urls) for each in neighbours[node]}

    def _around(self, nodes: Collection[str], hops: int) -> set[str]:
        layers = nx.bfs_layers(self.graph.to_undirected(as_view=True), list(nodes))
        return {node for _, layer in zip(range(hops + 1), layers, strict=False) for node in layer}

    @cached_property
    def pagerank(self) -> dict[str, float]:
        return _scaled(nx.pagerank(self.graph, max_iter=500))

    def hits(self, nodes: Collection[str]) -> tuple[dict[str, float], dict[str, float]]:
        """Kleinberg's hub and authority scores for these nodes and their neighbours."""
        base = self._base(nodes)
        if not base.number_of_edges():
            return {}, {}
        # networkx's own solver picks any vector, signs and all, when two parts of the graph are equally strong.
        matrix = nx.to_scipy_sparse_array(base, dtype=float)
        hubs = matrix.sum(axis=1)
        for _ in range(100):
            authorities = matrix.T @ hubs
            hubs = matrix @ (authorities / authorities.max())
        return _scaled(dict(zip(base, hubs, strict=True))), _scaled(dict(zip(base, authorities, strict=True)))

    def communities(self, nodes: Collection[str]) -> dict[str, int]:
        found = nx.community.louvain_communities(self._base(nodes).to_undirected(), seed=0)
        return {node: number for number, members in enumerate(found) for node in members}

    def _base(self, nodes: Collection[str]) -> nx.DiGraph:
        """The subgraph of the nodes and their neighbours. It is sorted, so the order of the crawl has no effect."""
        around, base = self._around(nodes, 1), nx.DiGraph()
        base.add_nodes_from(sorted(around))
        base.add_edges_from(sorted(self.graph.subgraph(around).edges))
        return base


def _scaled(scores: dict[str, float]) -> dict[str, float]:
    best = max(scores.values(), default=1)
    return {node: float(score / best) for node, score in scores.items()}
