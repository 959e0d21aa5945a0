"""`linear` on MATRES and TimeBank-Dense, through `annotate --scheme` and `score`. It was trained on both."""

import subprocess
import sys
import tempfile
from pathlib import Path

from annotator.files import write_atomically
from annotator.formats.link_tables import find_tables
from annotator.formats.schemes import preset
from annotator.formats.timeml.writer import write_document
from benchmarks.support import data_folder, documents_in

TABLES = {"matres": ("matres-timebank.txt", "matres-aquaint.txt"), "dense": ("TimebankDense.T3.txt",)}


def tlinker(*words: str | Path, quiet: bool = False) -> None:
    output = subprocess.DEVNULL if quiet else None
    subprocess.run([sys.executable, "-m", "annotator", *words], check=True, stdout=output)


def main() -> None:
    data = data_folder()
    documents = documents_in(data / "timeml" / "tbaq-cleaned")
    for scheme, names in TABLES.items():
        with tempfile.TemporaryDirectory() as scratch:
            gold, bare, labelled = (Path(scratch, name) for name in ("gold.txt", "bare", "labelled"))
            gold.write_bytes(b"\n".join((data / "links" / name).read_bytes() for name in names))
            tables = find_tables(preset(scheme), [gold])
            # `annotate` keeps a file's links, and these would answer many of the pairs.
            for document in documents:
                if tables.covers(document.name):
                    write_atomically(bare / document.name, write_document(document, {}))
            tlinker("annotate", bare, "--scheme", scheme, "--model", "linear", "--out", labelled, quiet=True)
            tlinker("score", gold, labelled, "--scheme", scheme)


if __name__ == "__main__":
    main()
