"""A remote folder as a source: it reconnects after a passing fault, distrusts names, and hides secrets."""

from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from threading import Event
from typing import TypeVar

from reconciler.ingest.collect.remote.client import Access, Client
from reconciler.ingest.collect.remote.pace import Pace
from reconciler.ingest.collect.sources import Entry, Listing, SlowPlaceError, SourceError, UnreachableError
from reconciler.settings.address import Secrets
from reconciler.settings.feeds import Feed
from reconciler.settings.file_names import could_hold, is_ignored, matches

RETRY_AFTER_S = (1.0, 4.0)
SETTLE_S = 2.0
MOST_FOLDERS_DEEP = 12

_CLIENTS = {"ftp": "ftp.FtpClient", "ftps": "ftp.FtpClient", "sftp": "sftp.SftpClient", "s3": "s3.S3Client"}

T = TypeVar("T")


class _TargetError(Exception):
    """Carries a fault of our own disk past the code that retries the server's."""


def _client(access: Access, pace: Pace) -> Client:
    scheme = access.address.scheme
    module, name = _CLIENTS[scheme].split(".")
    try:
        client: Client = getattr(import_module(f"{__package__}.{module}"), name)(access, pace.advance)
    except ImportError:
        raise SourceError(f"{scheme}:// needs an extra; install it with: pip install 'reconciler[{scheme}]'") from None
    return client


def _is_plain(name: str) -> bool:
    return name not in ("", ".", "..") and not any(letter in "/\\" or letter < " " for letter in name)


class Remote:
    parallel_fetches = 1

    def __init__(self, location: str, feeds: list[Feed], folder: Path, stopping: Event) -> None:
        self.location = location
        self.settle_s = SETTLE_S
        self._feeds, self._folder, self._stopping = feeds, folder, stopping
        self._pace = Pace(stopping)
        self._secrets = Secrets()
        self._client: Client | None = None
        self._is_connected = False
        self._gone: UnreachableError | None = None

    def _setting(self, key: str) -> str | None:
        """Feeds that share a url share one connection, and any of them may say how to make it."""
        return self._secrets.filled_in(next(filter(None, (getattr(feed, key) for feed in self._feeds)), "")) or None

    def _file_setting(self, key: str) -> Path | None:
        if (name := self._setting(key)) is None:
            return None
        if not (path := self._folder / Path(name).expanduser()).is_file():
            raise SourceError(f"its {key} {path} does not exist")
        return path

    def _access(self) -> Access:
        address = self._secrets.address(self._feeds[0].written_url)
        if address.scheme == "s3":
            self.settle_s = 0  # an object appears only when it is whole
        files = map(self._file_setting, ("key_file", "ca_file"))
        return Access(address, self._setting("endpoint"), self._setting("host_key"), *files)

    def _told(self, error: Exception) -> str:
        words = str(error) or ("the connection was closed" if isinstance(error, EOFError) else type(error).__name__)
        return self._secrets.hidden_in(words)[:500]

    def _attempt(self, work: Callable[[Client], T]) -> T:
        waits = iter(RETRY_AFTER_S)
        while not self._gone:
            try:
                self._client = self._client or _client(self._access(), self._pace)
                if not self._is_connected:
                    self._pace.step(self._client.connect)
                    self._is_connected = True
                return self._pace.step(partial(work, self._client))
            except (CancelledError, _TargetError):
                raise
            except SlowPlaceError as error:
                self._gone = error
            except Exception as error:
                is_lasting = not self._client or isinstance(error, SourceError) or self._client.is_lasting(error)
                was_connected = self._is_connected
                if not (is_lasting and was_connected):
                    self.close()
                if is_lasting or (wait_s := next(waits, None)) is None:
                    if was_connected:
                        raise SourceError(self._told(error)) from None
                    self._gone = UnreachableError(self._told(error))
                elif self._stopping.wait(wait_s):
                    raise CancelledError from None
        raise self._gone

    def listing(self) -> Listing:
        listing = Listing({}, {})
        try:
            self._walk("", listing)
        except SourceError as error:
            raise self._gone or UnreachableError(str(error)) from None
        return listing

    def _walk(self, folder: str, listing: Listing) -> None:
        for child in self._attempt(lambda client: client.children(folder)):
            path = folder + child.name
            if not _is_plain(child.name):
                listing.unreadable[path] = "its name is not a plain file name"
            elif is_ignored(child.name):
                continue
            elif child.problem:
                if any(matches(path, feed.files) or could_hold(path, feed.files) for feed in self._feeds):
                    listing.unreadable[path] = self._told(SourceError(child.problem))
            elif not child.is_folder:
                listing.files[path] = Entry(child.size, f"{child.size} {child.version}")
            elif any(could_hold(path, feed.files) for feed in self._feeds):
                self._descend(path, listing)

    def _descend(self, path: str, listing: Listing) -> None:
        try:
            if path.count("/") >= MOST_FOLDERS_DEEP:
                raise SourceError(f"it is more than {MOST_FOLDERS_DEEP} folders deep")
            self._walk(path + "/", listing)
        except UnreachableError:
            raise
        except SourceError as error:
            listing.unreadable[path] = str(error)

    def fetch(self, file: str, size: int, target: Path) -> None:
        def download(client: Client) -> None:
            _write(target, "wb", b"")
            received = 0
            for block in client.blocks(file):
                self._pace.advance(len(block))
                _write(target, "ab", block)
                received += len(block)
                if received > size:
                    self.close()  # the transfer is unfinished, so the connection is of no more use
                    return
            if received < size:
                raise ConnectionError(f"only {received:,} of its {size:,} bytes came")

        try:
            self._attempt(download)
        except _TargetError as error:
            raise error.args[0] from None

    def close(self) -> None:
        self._is_connected = False
        if self._client:
            with suppress(Exception):
                self._client.close()


def _write(target: Path, mode: str, block: bytes) -> None:
    try:
        with target.open(mode) as copy:
            copy.write(block)
    except OSError as error:
        raise _TargetError(error) from None
