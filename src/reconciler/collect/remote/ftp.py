"""FTP, and FTP over TLS."""

import ftplib
import socket
import ssl
from collections.abc import Iterator

from reconciler.collect.remote.client import TIMEOUT_S, Access, Child, server_folder
from reconciler.collect.sources import BLOCK_BYTES, SourceError

_UNKNOWN_COMMAND = ("500", "502")


class _FtpOverTls(ftplib.FTP_TLS):
    def ntransfercmd(self, cmd: str, rest: int | str | None = None) -> tuple[socket.socket, int | None]:
        """Most servers insist that a data connection resumes the login's TLS session, which ftplib omits."""
        data, size = ftplib.FTP.ntransfercmd(self, cmd, rest)
        assert isinstance(self.sock, ssl.SSLSocket)
        return self.context.wrap_socket(data, server_hostname=self.host, session=self.sock.session), size


class FtpClient:
    def __init__(self, access: Access) -> None:
        self._access = access
        self._ftp = ftplib.FTP(timeout=TIMEOUT_S)
        self._root = ""

    def connect(self) -> None:
        address = self._access.address
        # Latin-1 carries any byte, so one oddly named file cannot spoil a listing.
        self._ftp = (
            _FtpOverTls(context=ssl.create_default_context(cafile=self._access.ca_file), timeout=TIMEOUT_S)
            if address.scheme == "ftps"
            else ftplib.FTP(timeout=TIMEOUT_S)
        )
        self._ftp.encoding = "latin-1"
        self._ftp.connect(address.host, address.port or 21)
        try:
            self._ftp.login(_to_wire(address.user or ""), _to_wire(address.password or ""))
        except ssl.SSLCertVerificationError as error:
            raise SourceError(
                f"its TLS certificate is not trusted ({error.verify_message}); name a private authority with ca_file"
            ) from None
        if isinstance(self._ftp, ftplib.FTP_TLS):
            self._ftp.prot_p()
        if folder := server_folder(address):
            self._ftp.cwd(_to_wire(folder))
        self._root = self._ftp.pwd().rstrip("/") + "/"

    def children(self, folder: str) -> list[Child]:
        self._ftp.cwd(self._root + _to_wire(folder))
        try:
            listed = list(self._ftp.mlsd())
        except ftplib.error_perm as error:
            if not str(error).startswith(_UNKNOWN_COMMAND):
                raise
            listed = [(name, {}) for name in self._names()]
        self._ftp.voidcmd("TYPE I")
        return [
            self._child(folder, name, facts)
            for name, facts in listed
            if name not in (".", "..") and facts.get("type") not in ("cdir", "pdir")
        ]

    def _names(self) -> list[str]:
        try:
            return self._ftp.nlst()
        except (ftplib.error_perm, ftplib.error_temp) as error:
            if str(error).startswith(("450", "550")):  # how some servers say that a folder is empty
                return []
            raise

    def _child(self, folder: str, name: str, facts: dict[str, str]) -> Child:
        if facts.get("type") == "dir":
            return Child(_from_wire(name), True)
        if facts.get("type") == "file" and "size" in facts:
            return Child(_from_wire(name), False, int(facts["size"]), facts.get("modify", ""))
        path = self._root + _to_wire(folder) + name
        try:
            size = self._ftp.size(path) or 0
        except ftplib.error_perm as error:
            if str(error).startswith(_UNKNOWN_COMMAND):
                raise SourceError("the server knows neither MLSD nor SIZE, so files cannot be checked") from None
            return Child(_from_wire(name), True)
        return Child(_from_wire(name), False, size, self._ftp.sendcmd(f"MDTM {path}"))

    def blocks(self, file: str) -> Iterator[bytes]:
        self._ftp.voidcmd("TYPE I")
        with self._ftp.transfercmd(f"RETR {self._root}{_to_wire(file)}") as data:
            while block := data.recv(BLOCK_BYTES):
                yield block
            if isinstance(data, ssl.SSLSocket):
                data.unwrap()
        self._ftp.voidresp()

    def is_lasting(self, error: Exception) -> bool:
        return isinstance(error, ftplib.error_perm)

    def close(self) -> None:
        self._ftp.close()


def _to_wire(text: str) -> str:
    return text.encode("utf-8", "surrogateescape").decode("latin-1")


def _from_wire(text: str) -> str:
    return text.encode("latin-1").decode("utf-8", "surrogateescape")
