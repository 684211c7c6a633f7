"""SFTP."""

import logging
import stat
from collections.abc import Iterator
from contextlib import suppress

import paramiko

from reconciler.collect.remote.client import TIMEOUT_S, Access, Child, server_folder
from reconciler.collect.sources import BLOCK_BYTES, SourceError

# Without a handler, paramiko prints a traceback for each fault that it also raises.
logging.getLogger("paramiko").addHandler(logging.NullHandler())


class _OnlyThePinnedKey(paramiko.MissingHostKeyPolicy):
    def __init__(self, pinned: str | None) -> None:
        self._pinned = pinned

    def missing_host_key(self, client: paramiko.SSHClient, hostname: str, key: paramiko.PKey) -> None:
        if self._pinned is None:
            raise SourceError(
                f"its host key is not in ~/.ssh/known_hosts. Check with the server's owner that the key is "
                f"{key.fingerprint}, then set the feed's host_key to that"
            )
        if not {key.fingerprint, key.get_base64()} & set(self._pinned.split()):
            raise SourceError(f"its host key is {key.fingerprint} ({key.get_name()}), which is not the feed's host_key")


class SftpClient:
    _sftp: paramiko.SFTPClient

    def __init__(self, access: Access) -> None:
        self._access = access
        self._root = server_folder(access.address)
        self._ssh = paramiko.SSHClient()

    def connect(self) -> None:
        address, key_file = self._access.address, self._access.key_file
        if self._access.host_key is None:
            self._ssh.load_system_host_keys()
        self._ssh.set_missing_host_key_policy(_OnlyThePinnedKey(self._access.host_key))
        # Each key offered in vain counts toward a lock-out, so the user's own are tried only when nothing is given.
        try_own_keys = not (address.password or key_file)
        try:
            self._ssh.connect(
                address.host,
                address.port or 22,
                address.user,
                address.password,
                key_filename=str(key_file) if key_file else None,
                allow_agent=try_own_keys,
                look_for_keys=try_own_keys,
                timeout=TIMEOUT_S,
                channel_timeout=TIMEOUT_S,
            )
        except paramiko.BadHostKeyException as error:
            raise SourceError(f"its host key is {error.key.fingerprint}, not the one in ~/.ssh/known_hosts") from None
        self._sftp = self._ssh.open_sftp()
        self._sftp.sock.settimeout(TIMEOUT_S)

    def children(self, folder: str) -> list[Child]:
        children = []
        for entry in self._sftp.listdir_attr(self._root + folder or "."):
            status = entry
            if stat.S_ISLNK(entry.st_mode or 0):
                with suppress(FileNotFoundError, PermissionError):
                    status = self._sftp.stat(self._root + folder + entry.filename)
            is_folder = stat.S_ISDIR(status.st_mode or 0)
            children.append(Child(entry.filename, is_folder, status.st_size or 0, str(status.st_mtime)))
        return children

    def blocks(self, file: str) -> Iterator[bytes]:
        with self._sftp.open(self._root + file, "rb") as content:
            content.prefetch(max_concurrent_requests=64)
            while block := content.read(BLOCK_BYTES):
                yield block

    def is_lasting(self, error: Exception) -> bool:
        return isinstance(error, paramiko.AuthenticationException | FileNotFoundError | PermissionError)

    def close(self) -> None:
        self._ssh.close()
