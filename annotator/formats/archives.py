"""What the TimeML reader and the corpus reader both know about archives and their failures."""

import lzma
import tarfile
import zipfile
import zlib

TAR_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
ARCHIVE_SUFFIXES = (".zip", *TAR_SUFFIXES)
UNREADABLE = (
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
)


def cause_of(error: Exception) -> str:
    """One of `UNREADABLE` in a few words. A zip member that ends early raises an error with no message."""
    return getattr(error, "strerror", None) or str(error).partition("\n")[0].rstrip(":") or "it is cut short"
