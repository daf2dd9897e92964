"""Which proxy the environment names for a server."""

import base64
import ipaddress
import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import unquote_to_bytes, urlsplit
from urllib.request import getproxies_environment

from ._errors import GatehouseError
from ._secret import Secret

_DEFAULT_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Origin:
    scheme: str
    host: str
    port: int

    @classmethod
    def of(cls, url: str) -> "Origin":
        """Raises `ValueError` for anything but an http or https URL."""
        parts = urlsplit(url)
        if parts.scheme not in _DEFAULT_PORTS or not parts.hostname or re.search(r"\s", parts.netloc):
            raise ValueError("expected an http or https URL")
        return cls(parts.scheme, parts.hostname.encode("idna").decode(), parts.port or _DEFAULT_PORTS[parts.scheme])

    @property
    def address(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def authority(self) -> str:
        return self.address.removesuffix(f":{_DEFAULT_PORTS[self.scheme]}")


@dataclass(frozen=True)
class Proxy:
    origin: Origin
    headers: Mapping[str, str]


class Proxies:
    def __init__(self) -> None:
        self._settings = {name: Secret(value.strip()) for name, value in getproxies_environment().items()}

    @property
    def is_set(self) -> bool:
        return any(self._settings.get(name) for name in ("http", "https", "all"))

    def choose(self, server: Origin) -> Proxy | None:
        name = server.scheme if self._settings.get(server.scheme) else "all"
        exceptions = re.findall(r"""[^\s,;"']+""", self._settings.get("no", "").lower())
        if not self._settings.get(name) or _is_loopback(server.host) or any(_covers(one, server) for one in exceptions):
            return None
        proxy = _parse(self._settings[name])
        if not proxy:
            raise GatehouseError(
                f"{name.upper()}_PROXY must be an HTTP proxy's URL, such as http://proxy.example:3128."
            )
        return proxy


def _parse(setting: str) -> Proxy | None:
    # Not `urlsplit`: people leave "#" and "/" in a password unescaped, and part of it would be taken for the host.
    scheme, rest = setting.split("://", 1) if "://" in setting else ("http", setting)
    credentials, _, address = rest.rpartition("@")
    try:
        origin = Origin.of(f"{scheme}://{address}")
    except ValueError:
        return None
    if not credentials:
        return Proxy(origin, {})
    token = base64.b64encode(unquote_to_bytes(credentials if ":" in credentials else f"{credentials}:")).decode()
    return Proxy(origin, {"Proxy-Authorization": Secret(f"Basic {token}")})


def _is_loopback(host: str) -> bool:
    return any(_covers_host(entry, host) for entry in ("localhost", "127.0.0.0/8", "::1", "0.0.0.0"))


def _covers(entry: str, server: Origin) -> bool:
    """Whether an entry of NO_PROXY does."""
    host = re.sub(r"^https?://", "", entry).removesuffix("/")
    if with_port := re.fullmatch(r"(\[.*\]|[^:]*):(\d+)", host):
        return int(with_port[2]) == server.port and _covers_host(with_port[1], server.host)
    return _covers_host(host, server.host)


def _covers_host(entry: str, host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        domain = entry.lstrip("*").strip(".")
        return entry == "*" or f".{host.rstrip('.')}".endswith(f".{domain}")
    try:
        return address in ipaddress.ip_network(entry.strip("[]"), strict=False)
    except ValueError:
        return entry.endswith("*") and host.startswith(entry.partition("*")[0])  # Such as 10.1.*
