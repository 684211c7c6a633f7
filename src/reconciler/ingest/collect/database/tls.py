"""A server on another machine must prove who it is before it gets a password, unless the feed's url says otherwise."""

import os
import ssl
from ipaddress import ip_address
from pathlib import Path

from reconciler.ingest.collect.sources import SourceError
from reconciler.settings.address import Address

ADVICE = {
    "postgresql": "For a private authority, add sslrootcert=FILE to the url. To go without TLS, add sslmode=disable.",
    "mysql": "For a private authority, add ssl_ca=FILE to the url. To go without TLS, add ssl_disabled=true.",
}
_ANSWERS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_MYSQL_FILES = ("ssl_ca", "ssl_capath", "ssl_cert", "ssl_key")
_MYSQL_SWITCHES = ("ssl_disabled", "ssl_verify_cert", "ssl_verify_identity", "ssl_check_hostname")


def is_this_machine(host: str) -> bool:
    """Only the spelling counts, since whoever answers for a name could lie. No host at all means a socket."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() in ("", "localhost") or host.startswith(("/", "@"))


def _files(options: dict[str, str], keys: tuple[str, ...], folder: Path) -> dict[str, str]:
    """A relative path is in the workspace."""
    found = {key: folder / Path(options[key]).expanduser() for key in keys if options.get(key, "system") != "system"}
    for key, path in found.items():
        if not path.exists():
            raise SourceError(f"its {key}, {path}, does not exist")
    return {key: str(path) for key, path in found.items()}


def for_postgresql(address: Address, folder: Path) -> dict[str, str]:
    """libpq's options. Of its environment variables, only those about TLS and the host matter here."""
    options = address.options | _files(address.options, ("sslrootcert", "sslcert", "sslkey", "sslcrl"), folder)

    def stated(key: str) -> str:
        return options.get(key) or os.environ.get(f"PG{key.upper()}", "")

    hosts = stated("hostaddr") or options.get("host") or address.host or stated("host")
    is_local = all(map(is_this_machine, hosts.split(","))) and not stated("service")
    if not stated("sslmode") and (stated("sslrootcert") or not is_local):
        options["sslmode"] = "verify-full"
    has_authorities = stated("sslrootcert") or Path(os.path.expanduser("~/.postgresql/root.crt")).exists()  # noqa: PTH111
    if stated("sslmode") == "verify-full" and not has_authorities:
        # The driver's own copy of OpenSSL may not know where this system keeps them.
        options["sslrootcert"] = ssl.get_default_verify_paths().cafile or "system"
    return options


def for_mysql(address: Address, folder: Path) -> tuple[dict[str, str], dict[str, object]]:
    """The url's other options, and PyMySQL's arguments for TLS. PyMySQL itself would take the text "false" for true."""
    given = {key: value for key, value in address.options.items() if key.startswith("ssl")}
    others = {key: value for key, value in address.options.items() if key not in given}
    for key, value in given.items():
        if key not in (*_MYSQL_FILES, *_MYSQL_SWITCHES, "ssl_cipher", "ssl_key_password"):
            raise ValueError(f"{key} is not known. {ADVICE['mysql']}")
        if key in _MYSQL_SWITCHES and value.lower() not in _ANSWERS:
            raise ValueError(f"{key} must be true or false")
    switches = {key: _ANSWERS[given[key].lower()] for key in _MYSQL_SWITCHES if key in given}
    if switches.get("ssl_disabled"):
        return others, {"ssl_disabled": True}
    is_local = "unix_socket" in others or is_this_machine(others.get("host") or address.host)
    if is_local and not given and "read_default_file" not in others:
        return others, {}

    files, context = _files(given, _MYSQL_FILES, folder), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = all(is_on for key, is_on in switches.items() if key != "ssl_disabled")
    context.verify_mode = ssl.CERT_REQUIRED if switches.get("ssl_verify_cert", True) else ssl.CERT_NONE
    try:
        if "ssl_ca" in files or "ssl_capath" in files:
            context.load_verify_locations(files.get("ssl_ca"), files.get("ssl_capath"))
        else:
            context.load_default_certs()
        if "ssl_cert" in files:
            context.load_cert_chain(files["ssl_cert"], files.get("ssl_key"), given.get("ssl_key_password", ""))
        if "ssl_cipher" in given:
            context.set_ciphers(given["ssl_cipher"])
    except OSError as error:
        raise SourceError(f"its TLS files or ciphers cannot be used: {error}") from None
    return others, {"ssl": context}
