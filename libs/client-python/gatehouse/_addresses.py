"""The addresses of a `url` action's host. A public name may lead to a private one, and only this machine can tell."""

import asyncio
import logging
import re
import socket
from collections.abc import Callable, Iterable
from urllib.parse import unquote, urlsplit

from ._background import within
from ._errors import GatehouseError, reason_of
from .types import Action

Resolver = Callable[[str], Iterable[str]]

_LOOKUP_TIMEOUT = 10
_MOST_ADDRESSES = 64


class LookupFailed(GatehouseError):
    pass


def unresolved_name(action: Action) -> str | None:
    if action["kind"] != "url" or "resolved" in action:
        return None
    # As browsers and the server read it: any number of slashes, which may lean either way.
    url = re.sub(r"^(https?):/*", r"\1://", action["url"].strip().replace("\\", "/"), flags=re.IGNORECASE)
    try:
        name = urlsplit(url).hostname or ""
    except ValueError:
        return None
    return None if re.fullmatch(r"[\d.]*|.*:.*", name) else unquote(name)


async def addresses_of(name: str, resolve: Resolver) -> list[str]:
    """All of them or an error, since an address that is left out may be the private one."""
    try:
        addresses = await within(_LOOKUP_TIMEOUT, asyncio.to_thread(lambda: sorted(set(resolve(name)))))
        if len(addresses) > _MOST_ADDRESSES:
            raise ValueError(f"more than {_MOST_ADDRESSES} addresses")
    except Exception as error:
        message = f"The DNS look-up of {name} failed ({reason_of(error)}), so its address could not be checked."
        raise LookupFailed(message) from error
    return addresses


class SystemResolver:
    def __init__(self, is_behind_proxy: bool) -> None:
        self._is_behind_proxy = is_behind_proxy
        self._has_warned = False

    def __call__(self, name: str) -> list[str]:
        try:
            return [str(address[0]) for *_, address in socket.getaddrinfo(name, None, type=socket.SOCK_STREAM)]
        except OSError:
            # Behind a proxy it is the proxy that resolves names, and this machine often cannot.
            if not self._is_behind_proxy:
                raise
        if not self._has_warned:
            self._has_warned = True
            warning = "DNS cannot resolve %r. Behind a proxy such a URL is judged by name alone."
            logging.getLogger("gatehouse").warning(warning, name)
        return []
