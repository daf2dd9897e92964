"""The certificate authorities that the client trusts: the system's, and any that are added."""

import os
import ssl
from pathlib import Path

from ._errors import GatehouseError, reason_of

_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS")


def extra_authorities(ca_file: str | os.PathLike[str] | None) -> dict[str, Path]:
    """By the name of the setting that gives each."""
    named = {"ca_file": ca_file, **{name: os.environ.get(name, "").strip() for name in _VARIABLES}}
    return {name: Path(path).expanduser().absolute() for name, path in named.items() if path}


def tls_context(extra: dict[str, Path]) -> ssl.SSLContext:
    # Not `create_default_context`, which from Python 3.13 refuses the certificates of many companies' proxies.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_default_certs()
    # OpenSSL reads SSL_CERT_FILE and SSL_CERT_DIR in place of the system's own.
    system = ssl.get_default_verify_paths()
    for path in (Path(system.openssl_cafile), Path(system.openssl_capath)):
        if path.exists():
            _trust(context, "the system", path)
    for path, name in {path: name for name, path in extra.items()}.items():
        _trust(context, name, path)
    return context


def _trust(context: ssl.SSLContext, name: str, path: Path) -> None:
    try:
        if path.is_dir():
            context.load_verify_locations(capath=path)
        else:
            context.load_verify_locations(cafile=path)
    except OSError as error:
        raise GatehouseError(
            f"Cannot read the certificates that {name} names ({path}): {reason_of(error)}. It must be a PEM file."
        ) from error
