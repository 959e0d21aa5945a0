"""Finding the spaCy pipeline, or fetching it once from conda-forge."""

import asyncio
import hashlib
import importlib.util
import os
import sys
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from annotator.errors import ModelError, first_line

NAME = "en_core_web_sm"
VERSION = "3.8.0"
SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
VARIABLE = "TLINKER_SPACY_MODEL"
_FETCH_SECONDS = 300


def locate_pipeline() -> str | Path:
    """What to give `spacy.load`: the user's folder, the installed package, or the cached copy.

    Raises:
        ModelError: there is none and it cannot be fetched.
    """
    if named := os.environ.get(VARIABLE):
        if not (Path(named) / "config.cfg").is_file():
            raise ModelError(
                f"{VARIABLE} names {named}, which holds no config.cfg. Point it at a spaCy pipeline's "
                "folder, or unset it."
            )
        return Path(named)
    if importlib.util.find_spec(NAME):
        return NAME
    cached = user_cache_path("tlinker") / f"{NAME}-{VERSION}"
    if not cached.is_dir():
        _fetch(cached)
    return cached


def _fetch(destination: Path) -> None:
    from rattler.package_streaming import extract

    print(f"Fetching the spaCy pipeline {NAME} {VERSION} (13 MB, once) ...", file=sys.stderr, flush=True)
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=destination.parent) as scratch:
            archive = asyncio.run(asyncio.wait_for(_download(Path(scratch)), _FETCH_SECONDS))
            if hashlib.sha256(archive.read_bytes()).hexdigest() != SHA256:
                raise ValueError("the download does not have the expected SHA-256")
            extract(archive, Path(scratch, "package"))
            next(Path(scratch, "package").rglob("config.cfg")).parent.rename(destination)
    except Exception as error:  # rattler's exceptions share no base class
        if destination.is_dir():  # another process fetched it meanwhile
            return
        raise ModelError(
            f"The spaCy pipeline {NAME} could not be fetched ({first_line(error)}). Install it with "
            f"`python -m spacy download {NAME}`, or set {VARIABLE} to a folder that holds it. "
            "Opening, correcting and exporting work without it."
        ) from error


async def _download(folder: Path) -> Path:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_to_path

    found = await Gateway(cache_dir=folder / "index").query(
        ["conda-forge"], ["noarch"], [f"spacy-model-{NAME} =={VERSION}"], recursive=False
    )
    for records in found:
        for record in records:
            if record.sha256 and record.sha256.hex() == SHA256:
                await download_to_path(Client(), record.url, folder / record.file_name)
                return folder / record.file_name
    raise ValueError("conda-forge does not list it")
