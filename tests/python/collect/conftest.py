from databases import authority, database, mysql, mysql_server, postgresql, postgresql_server, sqlite
from loading_dock import dock
from servers import ftp, ftps, s3, served, server, sftp

__all__ = ["dock", "ftp", "ftps", "s3", "served", "server", "sftp"]
__all__ += ["authority", "database", "mysql", "mysql_server", "postgresql", "postgresql_server", "sqlite"]
