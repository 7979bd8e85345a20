"""Which network addresses a link may lead to."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address, ip_network

from webclass.classify.verdict import Kind
from webclass.errors import UserError
from webclass.fetch.failures import Refused

# IPv6 addresses whose last 32 bits are the IPv4 address that is reached in the end.
CARRIERS = (IPv6Network("::ffff:0:0/96"), IPv6Network("64:ff9b::/96"))
LOCAL_SUFFIXES = (".localhost", ".local", ".internal", ".home.arpa")


class AddressGuard:
    """Permits public addresses, and those of the `allowed` networks."""

    def __init__(self, allowed: Iterable[str] = ()) -> None:
        try:
            self._allowed = [ip_network(each, strict=False) for each in allowed]
        except ValueError as error:
            raise UserError(f"WEBCLASS_ALLOW_PRIVATE: {error}; write networks as 10.0.0.0/8,127.0.0.0/8") from None

    def permits(self, address: str) -> bool:
        """
        >>> [AddressGuard().permits(each) for each in ("10.1.2.3", "::ffff:127.0.0.1", "9.9.9.9")]
        [False, False, True]
        """
        target = _destination(ip_address(address.partition("%")[0]))
        special = target.is_multicast or target.is_reserved or getattr(target, "is_site_local", False)
        return (target.is_global and not special) or any(target in network for network in self._allowed)

    def check(self, addresses: Iterable[str]) -> None:
        for address in addresses:
            if not self.permits(address):
                raise Refused(f"leads to the private address {address} (WEBCLASS_ALLOW_PRIVATE)", Kind.DISALLOWED)

    def check_unresolved(self, host: str) -> None:
        """For a name that only the proxy can look up: it must at least not be of a local kind."""
        name = host.rstrip(".")
        if "." not in name or name.endswith(LOCAL_SUFFIXES):
            raise Refused(f"{host} is a local name", Kind.DISALLOWED)


def _destination(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    if isinstance(address, IPv4Address):
        return address
    if any(address in network for network in CARRIERS):
        return IPv4Address(int(address) & 0xFFFFFFFF)
    return address.sixtofour or address
