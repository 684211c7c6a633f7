"""SFTP."""

import asyncio
import os
import stat
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any, TypeVar

import asyncssh

from reconciler.ingest.collect.remote.client import READ_BYTES, Access, Child, server_folder
from reconciler.ingest.collect.remote.pace import NAME_BYTES
from reconciler.ingest.collect.sources import SourceError

# ssh-rsa signs with SHA-1. It comes last, for the old servers that have nothing else.
_HOST_KEY_KINDS = [
    *("ssh-ed25519", "ecdsa-sha2-nistp256", "ecdsa-sha2-nistp384", "ecdsa-sha2-nistp521", "ssh-ed448"),
    *("rsa-sha2-512", "rsa-sha2-256", "ssh-rsa"),
]

T = TypeVar("T")


class _OnlyThePinnedKey(asyncssh.SSHClient):
    """It is asked about any host key that known_hosts does not vouch for."""

    def __init__(self, pinned: str | None) -> None:
        self._pinned = set((pinned or "").split())
        self.refused: list[asyncssh.SSHKey] = []

    def validate_host_public_key(self, host: str, addr: str, port: int, key: asyncssh.SSHKey) -> bool:
        if {key.get_fingerprint(), key.export_public_key().split()[1].decode()} & self._pinned:
            return True
        self.refused.append(key)
        return False


def _known_hosts() -> asyncssh.SSHKnownHosts:
    """As for ssh itself, a line that cannot be read spoils no other."""
    # Path.expanduser() raises an error for a user who has no home folder.
    hosts, file = asyncssh.SSHKnownHosts(), Path(os.path.expanduser("~/.ssh/known_hosts"))  # noqa: PTH111
    for line in file.read_text(errors="replace").splitlines() if file.is_file() else []:
        with suppress(ValueError):
            hosts.load(line)
    return hosts


def _login(access: Access) -> dict[str, Any]:
    """One way only. Each key offered in vain counts toward a lock-out, and a passphrase is not for the server."""
    password = access.address.password
    if access.key_file is None:
        return {"password": password, "client_keys": None} if password else {}
    try:
        return {"client_keys": asyncssh.load_keypairs([access.key_file], password), "agent_path": None}
    except (asyncssh.KeyImportError, asyncssh.KeyEncryptionError) as error:
        raise SourceError(f"its key_file cannot be used: {error}. A password in the url is its passphrase") from None


class SftpClient:
    _sftp: asyncssh.SFTPClient

    def __init__(self, access: Access, advance: Callable[[int], None]) -> None:
        self._access, self._advance = access, advance
        self._root = server_folder(access.address)
        self._loop: asyncio.AbstractEventLoop | None = None
        self._ssh: asyncssh.SSHClientConnection | None = None

    def _wait(self, work: Awaitable[T]) -> T:
        async def awaited() -> T:
            return await work

        assert self._loop
        return asyncio.run_coroutine_threadsafe(awaited(), self._loop).result()

    def _each(self, items: AsyncIterator[T]) -> Iterator[T]:
        while (item := self._wait(anext(items, None))) is not None:
            yield item

    def connect(self) -> None:
        runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._loop = runner.get_loop()

        def serve() -> None:
            with runner:  # cancels whatever is still waiting
                runner.get_loop().run_forever()

        Thread(target=serve, daemon=True).start()
        self._wait(self._connect())

    async def _connect(self) -> None:
        try:
            self._ssh = await (self._to_pinned_host() if self._access.host_key else self._to_known_host())
        except asyncssh.PermissionDenied:
            offered = "key_file" if self._access.key_file else "password" if self._access.address.password else "keys"
            raise SourceError(f"Authentication failed: it refused the user and {offered}") from None
        except asyncssh.KeyExchangeFailed as error:
            raise SourceError(f"it and Reconciler have no SSH algorithm in common. {error}") from None
        # Any byte in a name is carried, so one oddly named file cannot spoil a listing.
        self._sftp = await self._ssh.start_sftp_client(path_errors="surrogateescape")

    async def _open(self, judge: _OnlyThePinnedKey, **options: Any) -> asyncssh.SSHClientConnection:
        address = self._access.address
        return await asyncssh.connect(
            address.host,
            address.port or 22,
            username=address.user or (),
            client_factory=lambda: judge,
            signature_algs="+ssh-rsa",
            config=None,
            gss_host=None,
            x509_trusted_certs=None,
            **_login(self._access) | options,
        )

    async def _to_pinned_host(self) -> asyncssh.SSHClientConnection:
        """A fingerprint does not say which of a server's keys it is, so each kind is asked for in turn."""
        judge, kinds = _OnlyThePinnedKey(self._access.host_key), _HOST_KEY_KINDS
        while kinds:
            try:
                return await self._open(judge, known_hosts=([], [], []), server_host_key_algs=kinds)
            except (asyncssh.HostKeyNotVerifiable, asyncssh.KeyExchangeFailed):
                seen = {kind.decode() for key in judge.refused for kind in key.sig_algorithms}
                if not seen:
                    raise
                kinds = [kind for kind in kinds if kind not in seen] if seen & set(kinds) else []
        shown = " or ".join(f"{key.get_fingerprint()} ({key.get_algorithm()})" for key in judge.refused)
        raise SourceError(f"its host key is {shown}, which is not the feed's host_key")

    async def _to_known_host(self) -> asyncssh.SSHClientConnection:
        judge, hosts, address = _OnlyThePinnedKey(None), _known_hosts(), self._access.address
        try:
            return await self._open(judge, known_hosts=hosts, server_host_key_algs="+ssh-rsa")
        except asyncssh.HostKeyNotVerifiable as error:
            if not judge.refused:
                raise SourceError(f"its host key cannot be checked against ~/.ssh/known_hosts: {error}") from None
        fingerprint = judge.refused[0].get_fingerprint()
        if hosts.match(address.host, "", address.port)[0]:
            raise SourceError(f"its host key is {fingerprint}, not the one in ~/.ssh/known_hosts")
        raise SourceError(
            f"its host key is not in ~/.ssh/known_hosts. Check with the server's owner that the key is "
            f"{fingerprint}, then set the feed's host_key to that"
        )

    def children(self, folder: str) -> list[Child]:
        return self._wait(self._children(self._root + folder))

    async def _children(self, folder: str) -> list[Child]:
        children = []
        async for entry in self._sftp.scandir(folder or "."):
            self._advance(NAME_BYTES)
            name, status = str(entry.filename), entry.attrs
            if stat.S_ISLNK(status.permissions or 0):
                with suppress(asyncssh.SFTPNoSuchFile, asyncssh.SFTPPermissionDenied):
                    status = await self._sftp.stat(folder + name)
            if name not in (".", ".."):
                children.append(Child(name, stat.S_ISDIR(status.permissions or 0), status.size or 0, str(status.mtime)))
        return children

    def blocks(self, file: str) -> Iterator[bytes]:
        return self._each(self._blocks(self._root + file))

    async def _blocks(self, path: str) -> AsyncIterator[bytes]:
        """Many are asked for at once, and they may come in any order."""
        early: dict[int, bytes] = {}
        at = 0
        async with self._sftp.open(path, "rb", block_size=READ_BYTES, max_requests=64) as content:
            async for offset, block in await content.read_parallel():
                early[offset] = block
                while ready := early.pop(at, None):
                    at += len(ready)
                    yield ready

    def is_lasting(self, error: Exception) -> bool:
        return isinstance(error, asyncssh.SFTPNoSuchFile | asyncssh.SFTPPermissionDenied)

    def close(self) -> None:
        loop, ssh, self._loop, self._ssh = self._loop, self._ssh, None, None
        if loop and ssh:
            loop.call_soon_threadsafe(ssh.close)
        if loop:
            loop.call_soon_threadsafe(loop.stop)
