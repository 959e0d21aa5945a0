"""A model is a folder of JSON and weights with a manifest. Loading one runs no code."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.errors import ModelError
from annotator.files import write_atomically
from annotator.learning.linear import LinearModel

FORMAT = 1
MANIFEST = "manifest.json"
SUFFIXES = (".json", ".npz", ".onnx", ".safetensors")
"""A model's files have these endings. Other files in its folder are not copied with it."""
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
        if not (self.path / MANIFEST).is_file():
            raise ModelError(f"{self.path}: this is not a model folder, as it has no {MANIFEST}.")
        with self.reading():
            record = self.read_json(MANIFEST)
            if record["format"] > FORMAT or (
                features_version and record["features_version"] > features_version
            ):
                raise ModelError(f"{self.path}: a newer tlinker made this model. Upgrade tlinker to use it.")
            if not isinstance(record["kind"], str):
                raise TypeError("its kind is not a name")
            return Manifest(**{entry.name: record[entry.name] for entry in fields(Manifest)})

    def written_at(self) -> int | None:
        """Return when the manifest was written, if there is one. A cache tells a retrained model by this."""
        path = self.path / MANIFEST
        return path.stat().st_mtime_ns if path.is_file() else None

    def write_manifest(self, manifest: Manifest) -> None:
        """Write this last: a folder is not a model until it has one."""
        write_atomically(self.path / MANIFEST, (json.dumps(asdict(manifest), indent=2) + "\n").encode())

    def files(self) -> list[Path]:
        """List the model's files, and those of models inside it. Each manifest follows the files that it lists."""
        paths = sorted(self.path.iterdir(), key=lambda path: (path.name == MANIFEST, path.name))
        inner = [file for path in paths if (path / MANIFEST).is_file() for file in ModelFolder(path).files()]
        return [*inner, *(path for path in paths if path.suffix in SUFFIXES and path.is_file())]

    def copy_to(self, target: Path) -> None:
        with self.reading():
            for path in self.files():
                write_atomically(target / path.relative_to(self.path), path.read_bytes())

    def read_bytes(self, name: str) -> bytes:
        """Return the contents of one of the model's files."""
        return (self.path / name).read_bytes()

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
