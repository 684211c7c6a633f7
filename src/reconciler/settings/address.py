"""A feed's `url`. As written it may be shown, less its password; filled in from the environment it may not."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, unquote, urlsplit

SCHEMES = ("ftp", "ftps", "sftp", "s3")
SYSTEMS = {
    **dict.fromkeys(("postgresql", "postgres", "pgsql"), "postgresql"),
    **dict.fromkeys(("mysql", "mariadb"), "mysql"),
    **dict.fromkeys(("sqlite", "sqlite3"), "sqlite"),
}

_VARIABLE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
_LOGIN = re.compile(r"(?<=://)([^/:]*)(:[^/]*)?@")
_PASSWORD_OPTION = re.compile(r"[?&]password=[^&]*")


@dataclass(frozen=True, repr=False)
class Address:
    scheme: str  # for a database, its system
    path: str  # a folder, a database's name, or SQLite's file
    host: str = ""
    port: int | None = None
    user: str | None = None
    password: str | None = None
    options: dict[str, str] = field(default_factory=dict)  # for a database's driver


def system_of(url: str) -> str | None:
    """A driver after the scheme, as in postgresql+psycopg2://, was chosen for some other program."""
    return SYSTEMS.get(re.split("[+:]", url, maxsplit=1)[0].lower())


def without_password(url: str) -> str:
    return _LOGIN.sub(r"\1@", url, count=1).rstrip("/")


def _split(url: str, is_a_database: bool) -> Address:
    """No message here quotes the url."""
    system = system_of(url) if is_a_database and "://" in url else None
    if is_a_database and not system:
        raise ValueError("a feed with a table or a query needs postgresql://, mysql:// or sqlite:///")
    if system == "sqlite":
        host, _, file = url.partition("://")[2].partition("?")[0].partition("/")
        if host or not file:
            raise ValueError("write sqlite:///calls.db for a file in the workspace, or sqlite:////var/calls.db")
        return Address(system, file)
    try:
        parts = urlsplit(url)
        host, port = parts.hostname or "", parts.port
    except ValueError:
        raise ValueError("its host or port is malformed; give a password as ${NAME}") from None
    user, password = (unquote(part) if part else None for part in (parts.username, parts.password))
    if system:
        if parts.fragment or "@" in parts.path + parts.query:
            raise ValueError("write /, ?, # and @ in a value as %2F, %3F, %23 and %40, or give a password as ${NAME}")
        # Only the host's name may be put in lower case: in its place can stand the folder of a socket.
        written_host = parts.netloc.rpartition("@")[2].partition(":")[0]
        host, options = unquote(written_host) if "%2f" in written_host.lower() else host, dict(parse_qsl(parts.query))
        user, password = options.pop("user", user), options.pop("password", password)
        return Address(system, unquote(parts.path.strip("/")), host, port, user, password, options)
    if parts.scheme not in SCHEMES or not host:
        raise ValueError(
            "write ftp://, ftps://, sftp:// or s3://, then a host and a folder; "
            "or postgresql://, mysql:// or sqlite:///, with a table or a query"
        )
    if parts.query or parts.fragment or "@" in parts.path or not unquote(url).isprintable():
        raise ValueError("write ?, # and @ in a folder's name as %3F, %23 and %40, and give a password as ${NAME}")
    return Address(parts.scheme, unquote(parts.path), host, port, user, password)


def check(url: str) -> None:
    """As much as can be checked without the environment, which only collecting needs."""
    if "${" in _VARIABLE.sub("", url):
        raise ValueError("write an environment variable as ${NAME}")
    if "://" in url or not _VARIABLE.match(url):
        _split(_VARIABLE.sub("1", re.sub(r"^\$\{\w+\}", "ftp", url)), bool(system_of(url)))


class Secrets:
    """Fills settings in from the environment, and remembers what must not be shown."""

    def __init__(self) -> None:
        self._values: list[str] = []

    def filled_in(self, text: str) -> str:
        if missing := [name for name in _VARIABLE.findall(text) if name not in os.environ]:
            raise ValueError(f"the environment variable {missing[0]} is not set")
        self._values += [os.environ[name] for name in _VARIABLE.findall(text)]
        return _VARIABLE.sub(lambda found: os.environ[found[1]], text)

    def address(self, url: str, is_a_database: bool = False) -> Address:
        """A variable in the login is taken literally, so a password needs no escaping."""

        def escaped(login: re.Match[str]) -> str:
            return _VARIABLE.sub(lambda variable: quote(self.filled_in(variable[0]), safe=":"), login[0])

        found = _split(self.filled_in(_PASSWORD_OPTION.sub(escaped, _LOGIN.sub(escaped, url, count=1))), is_a_database)
        self._values += [found.password or "", *(value for key, value in found.options.items() if "pass" in key)]
        if "://" not in url:  # all of it came from the environment
            self._values += [found.user or "", found.host, found.path.strip("/")]
        return found

    def hidden_in(self, words: str) -> str:
        """Servers and libraries quote what they were given, so their words are cleaned before anyone sees them."""
        sent = [secret.encode("utf-8", "surrogateescape") for secret in self._values]
        spellings = {
            *self._values,
            *(quote(each, safe="") for each in sent),
            *(each.decode("latin-1") for each in sent),
        }
        for secret in sorted(filter(None, spellings), key=len, reverse=True):
            words = words.replace(secret, "***")
        return words
