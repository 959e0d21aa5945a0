"""A model is a folder of JSON and weights with a manifest. Loading one runs no code.

A round's copy of its starting model lacks the large files. Its manifest refers to each by its SHA-256 digest, which is
the file's name in a store beside the round's folder.
"""

import hashlib
import io
import json
import os
import re
import uuid
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, fields
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.errors import ModelError
from annotator.files import write_atomically
from annotator.learning.linear import LinearModel

FORMAT = 1
REFERRING_FORMAT = 2
"""A manifest has this format only while it refers to stored files, so older versions can still read any other."""
MANIFEST = "manifest.json"
SUFFIXES = (".json", ".npz", ".onnx", ".safetensors")
"""A model's files have these endings. Other files in its folder are not copied with it."""
STORE = "stored-files"
"""The name of the folder in which files are stored by digest. It lies in a folder above the model's."""
DIGEST = re.compile(r"[0-9a-f]{64}")
PLAIN_NAME = re.compile(r"\w[\w +.-]*")
"""A reference must have a name like this, which cannot lead out of its folder on any system."""
_REFERENCES = "references"
_DAMAGE = (OSError, EOFError, ValueError, LookupError, TypeError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class Manifest:
    """A manifest says what kind of model a folder holds, and how it was made."""

    kind: str
    """The name by which a registry finds the code that reads the folder."""
    features_version: int
    description: str
    training_data: list[dict[str, str]]
    """Each source has its name and, where known, its credit and terms."""
    command: str
    seed: int
    settings: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, Any] = field(default_factory=dict)
    format: int = FORMAT


@dataclass(frozen=True, slots=True)
class References:
    """References say which of a model's files are in a store."""

    digests: dict[str, str] = field(default_factory=dict)
    """Each file's name in the model has the digest of its contents."""
    linked: bool = False
    """Whether the files must also appear in the model's folder, for a loader that opens them by path."""


class ModelFolder:
    """A model folder reads and writes the files of one model."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Turn whatever a missing or damaged file causes into one clear error."""
        try:
            yield
        except _DAMAGE as error:
            # NumPy takes any file that it does not know for a pickle, and suggests running it.
            cause = "a file of weights is not one" if "pickle" in str(error) else error
            raise ModelError(
                f"{self.path}: this model folder is damaged or incomplete ({cause}). "
                "Copy it again, or train it again."
            ) from error

    def manifest(self, features_version: int | None = None) -> Manifest:
        """Read the manifest. Every loader is found by it, so this also puts any linked files in place."""
        if not (self.path / MANIFEST).is_file():
            raise ModelError(f"{self.path}: this is not a model folder, as it has no {MANIFEST}.")
        with self.reading():
            record = self.read_json(MANIFEST)
            if record["format"] > REFERRING_FORMAT or (
                features_version and record["features_version"] > features_version
            ):
                raise ModelError(f"{self.path}: a newer tlinker made this model. Upgrade tlinker to use it.")
            if not isinstance(record["kind"], str):
                raise TypeError("its kind is not a name")
            if self.references().linked:
                self.link_stored_files()
            # The references belong to this copy of the model, and another that is given its manifest has none.
            record["format"] = FORMAT
            return Manifest(**{entry.name: record[entry.name] for entry in fields(Manifest)})

    def written_at(self) -> int | None:
        """Return when the manifest was written, if there is one. A cache tells a retrained model by this."""
        path = self.path / MANIFEST
        return path.stat().st_mtime_ns if path.is_file() else None

    def write_manifest(self, manifest: Manifest) -> None:
        """Write this last: a folder is not a model until it has one."""
        write_atomically(self.path / MANIFEST, _as_manifest(asdict(manifest)))

    def references(self) -> References:
        """Return the manifest's references. One that cannot be read has none, and `manifest` says what is wrong."""
        try:
            record = self.read_json(MANIFEST)
            stored = record[_REFERENCES] if record["format"] == REFERRING_FORMAT else {}
        except _DAMAGE:
            return References()
        with self.reading():
            references = References(**stored)
            for name, digest in dict.items(references.digests):
                is_model_file = PLAIN_NAME.fullmatch(name) and name.endswith(SUFFIXES) and name != MANIFEST
                if not (is_model_file and DIGEST.fullmatch(digest)):
                    raise ValueError(
                        f"its manifest's reference to {name!r} is not a file's name and a digest"
                    )
        return references

    def manifest_with(self, references: References) -> bytes:
        """Return the manifest for a copy of this model that has these references, or none."""
        if references == self.references():
            return self.read_bytes(MANIFEST)
        record = {name: value for name, value in self.read_json(MANIFEST).items() if name != _REFERENCES}
        if references != References():
            return _as_manifest(record | {"format": REFERRING_FORMAT, _REFERENCES: asdict(references)})
        return _as_manifest(record | {"format": FORMAT})

    def inner_models(self) -> list["ModelFolder"]:
        """List the models that lie directly inside this one."""
        return [ModelFolder(path) for path in sorted(self.path.iterdir()) if (path / MANIFEST).is_file()]

    def names(self) -> list[str]:
        """List the model's own files apart from its manifest, whether they are in its folder or in a store."""
        present = {path.name for path in self.path.iterdir() if path.suffix in SUFFIXES and path.is_file()}
        return sorted((present | self.references().digests.keys()) - {MANIFEST})

    def files(self) -> list[Path]:
        """List the model's files, and those of models inside it. A stored file has the path that it would have here."""
        inner = [file for model in self.inner_models() for file in model.files()]
        return [*inner, *(self.path / name for name in (*self.names(), MANIFEST))]

    def contents(self) -> Iterator[tuple[Path, bytes]]:
        """Yield the relative path and the bytes of each file of a copy that needs no store.

        Each manifest follows the files that it describes.
        """
        with self.reading():
            for path in self.files():
                owner = ModelFolder(path.parent)
                content = (
                    owner.manifest_with(References())
                    if path.name == MANIFEST
                    else owner.read_bytes(path.name)
                )
                yield path.relative_to(self.path), content

    def copy_to(self, target: Path) -> None:
        """Write a copy that works anywhere, since it holds the stored files too."""
        for path, content in self.contents():
            write_atomically(target / path, content)

    def read_bytes(self, name: str) -> bytes:
        """Return the contents of one of the model's files, from its folder or from the store.

        Raises:
            ModelError: the file should be in a store, but is missing or has been altered.
        """
        path = self.path / name
        owner = ModelFolder(path.parent)
        if path.name != MANIFEST and (digest := owner.references().digests.get(path.name)):
            path = owner._find_stored(path.name, digest)
        return path.read_bytes()

    def check_stored_files(self) -> None:
        """Raise `ModelError` if a stored file of this model, or of one inside it, is missing or has been altered."""
        with self.reading():
            for name, digest in self.references().digests.items():
                self._find_stored(name, digest)
            for model in self.inner_models():
                model.check_stored_files()

    def _find_stored(self, name: str, digest: str) -> Path:
        """Return a file that has this digest. The store is found by looking upwards, so a workspace can be moved."""
        stored = [above / STORE / digest for above in self.path.resolve().parents if (above / STORE).is_dir()]
        for path in (self.path / name, *stored):
            if has_digest(path, digest):
                return path
        if stored:
            fault = "has been altered" if stored[0].is_file() else "is missing"
            raise ModelError(
                f"{self.path}: the stored copy of its {name} {fault}. Copy the starting model's own {name} to "
                f"{stored[0]}, or restore the workspace from a backup."
            )
        raise ModelError(
            f"{self.path}: its {name} is stored in the folder {STORE} of the workspace that ran this round, and "
            "there is no such folder above it. To use a round elsewhere, copy it with `tlinker rounds export`. "
            "If this is that workspace, put the folder back or restore a backup."
        )

    def link_stored_files(self) -> None:
        """Give each stored file a second name in the folder, or a copy where the disk has no hard links."""
        for name, digest in self.references().digests.items():
            if (source := self._find_stored(name, digest)) == self.path / name:
                continue
            draft = self.path / f".{uuid.uuid4().hex}.part"
            try:
                os.link(source, draft)
                draft.replace(self.path / name)
            except OSError:
                write_atomically(self.path / name, source.read_bytes())
            with suppress(OSError):
                draft.unlink()
        for model in self.inner_models():
            model.link_stored_files()

    def read_json(self, name: str) -> Any:
        return json.loads(self.read_bytes(name))

    def write_json(self, name: str, value: Any) -> None:
        write_atomically(self.path / name, json.dumps(value, separators=(",", ":")).encode())

    def read_arrays(self, name: str) -> dict[str, NDArray[Any]]:
        with np.load(io.BytesIO(self.read_bytes(name)), allow_pickle=False) as arrays:
            return dict(arrays)

    def write_arrays(self, name: str, arrays: Mapping[str, NDArray[Any]]) -> None:
        buffer = io.BytesIO()
        np.savez_compressed(buffer, allow_pickle=False, **arrays)
        write_atomically(self.path / name, buffer.getvalue())

    def read_linear(self, part: str, labels: tuple[str, ...] | None = None) -> LinearModel:
        """If `labels` are given, the stored model must have just those."""
        names, arrays = self.read_json(f"{part}.json"), self.read_arrays(f"{part}.npz")
        if labels and tuple(names["labels"]) != labels:
            raise ValueError(f"{part}.json has the wrong labels")
        weights, bias = (arrays[name].astype(np.float32) for name in ("weights", "bias"))
        return LinearModel(tuple(names["labels"]), tuple(names["features"]), weights, bias)

    def write_linear(self, part: str, model: LinearModel) -> None:
        """Weights are stored in half precision, which halves a folder and is far finer than their noise."""
        self.write_json(f"{part}.json", {"labels": model.labels, "features": model.features})
        self.write_arrays(f"{part}.npz", {"weights": model.weights.astype(np.float16), "bias": model.bias})


def has_digest(path: Path, digest: str) -> bool:
    """Say whether a file is there with this digest. It is read again only if it has been written since."""
    if not path.is_file():
        return False
    status = path.stat()
    return _digest_of(path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)) == digest


@lru_cache(maxsize=256)
def _digest_of(path: Path, _version: tuple[int, ...]) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _as_manifest(record: Mapping[str, Any]) -> bytes:
    return (json.dumps(record, indent=2) + "\n").encode()
