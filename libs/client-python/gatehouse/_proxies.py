"""Which proxy the environment names for a server."""

import base64
import ipaddress
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import unquote_to_bytes, urlsplit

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
    """Its rules are the Node client's, in libs/client/network."""

    def __init__(self) -> None:
        self._settings = {name: _variable(f"{name}_proxy") for name in ("http", "https", "all", "no")}

    @property
    def is_set(self) -> bool:
        return any(self._settings[name] for name in ("http", "https", "all"))

    def choose(self, server: Origin) -> Proxy | None:
        name = server.scheme if self._settings[server.scheme] else "all"
        exceptions = re.findall(r"""[^\s,;"']+""", self._settings["no"].lower())
        if not self._settings[name] or _is_loopback(server.host) or any(_covers(one, server) for one in exceptions):
            return None
        # This one is often a SOCKS proxy, set for other programs.
        if name == "all" and re.match(r"(?!https?:)\w+://", self._settings[name], re.IGNORECASE):
            return None
        proxy = _parse(self._settings[name])
        if not proxy:
            raise GatehouseError(
                f"{name.upper()}_PROXY must be an HTTP proxy's URL, such as http://proxy.example:3128."
            )
        return proxy


def _variable(lower_case: str) -> Secret:
    """Lower case wins, unless it is empty. An env file may have left the quotes on."""
    # Under CGI, a request's `Proxy` header becomes HTTP_PROXY.
    is_forgeable = lower_case == "http_proxy" and "REQUEST_METHOD" in os.environ
    names = [lower_case] if is_forgeable else [lower_case, lower_case.upper()]
    values = (re.sub(r"""^(["'])(.*)\1$""", r"\2", os.environ.get(name, "").strip()) for name in names)
    return Secret(next(filter(None, values), ""))


def _parse(setting: str) -> Proxy | None:
    # Not `urlsplit`: people leave "#" and "/" in a password unescaped, and part of it would be taken for the host.
    scheme, rest = setting.split("://", 1) if "://" in setting else ("http", setting)
    credentials, _, address = rest.rpartition("@")
    if re.search(r"[/?#].", address):  # Such as a PAC file's URL.
        return None
    try:
        origin = Origin.of(f"{scheme}://{address}")
    except ValueError:
        return None
    if not credentials:
        return Proxy(origin, {})
    token = base64.b64encode(unquote_to_bytes(credentials if ":" in credentials else f"{credentials}:")).decode()
    return Proxy(origin, {"Proxy-Authorization": Secret(f"Basic {token}")})


def _is_loopback(host: str) -> bool:
    return any(_covers_host(entry, host) for entry in ("localhost", "127.0.0.0/8", "0.0.0.0", "::/127"))


def _covers(entry: str, server: Origin) -> bool:
    """Whether an entry of NO_PROXY does."""
    host = re.sub(r"^\w+://", "", entry).removesuffix("/")
    if with_port := re.fullmatch(r"(\[.*\]|[^:]*):(\d+)", host):
        return int(with_port[2]) == server.port and _covers_host(with_port[1], server.host)
    return _covers_host(host, server.host)


def _covers_host(entry: str, host: str) -> bool:
    if entry == "*":
        return True
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        try:
            domain = entry.removeprefix("*").strip(".").encode("idna").decode()
        except UnicodeError:
            return False
        return f".{host.rstrip('.')}".endswith(f".{domain}")
    if start := re.fullmatch(r"((?:\d+\.){1,3})\*(?:\.\*)*", entry):  # Such as 10.1.*
        return host.startswith(start[1])
    try:
        network = ipaddress.ip_network(entry.strip("[]"), strict=False)
    except ValueError:
        return False
    return address in network or (getattr(address, "ipv4_mapped", None) or address) in network
