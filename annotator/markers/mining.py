"""Mining a corpus in shards, in parallel, into a folder from which an interrupted run resumes.

The folder holds `corpus.json`, which says what is being mined, and a gzipped file of JSON lines for each
finished shard: its counts first, then its pairs. `summary.json` appears when every shard is there.
"""

import gzip
import hashlib
import json
import tempfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from annotator.errors import InputError, TlinkerError
from annotator.files import write_atomically
from annotator.formats.corpus import Content, Passage, corpus_files, read_passages
from annotator.formats.walking import Entry
from annotator.markers.extraction import extract
from annotator.markers.features import FEATURES_VERSION
from annotator.markers.pairs import Example
from annotator.nlp.install import locate_pipeline

SHARD_CHARACTERS = 400_000
_CORPUS, _SUMMARY = "corpus.json", "summary.json"

Shard = tuple[int, list[Passage]]
Mined = tuple[int, bytes, Counter[str]]


@dataclass
class Summary:
    """A summary says what a run of the miner has read so far."""

    sources: list[str]
    counts: Counter[str] = field(default_factory=Counter)
    """These count the words, the trees, each marker's pairs, and what was skipped."""
    problems: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    """A message for each file that is no part of the corpus."""
    shards: int = 0
    resumed: int = 0
    """How many of the shards an earlier run had finished."""


def mine(
    paths: Sequence[Path],
    folder: Path,
    *,
    jobs: int = -1,
    cluster: str | None = None,
    shard_characters: int = SHARD_CHARACTERS,
    report: Callable[[Summary], None] = lambda _: None,
) -> Summary:
    """Mine `paths` into `folder`, on `jobs` cores (-1 for all) or on the Dask cluster at an address."""
    passed_over: list[str] = []
    files = corpus_files(paths, outside=folder, note=passed_over.append)
    if not files:
        raise InputError(str(paths[0]), "\n".join(["there are no files here to mine.", *passed_over]))
    few = len(files) <= 10
    sources = [Path(file.path).name for file in files] if few else [path.resolve().name for path in paths]
    summary = Summary(sources, passed_over=passed_over)
    _claim(folder, files, shard_characters)
    if not cluster:
        # Fetch it once here, rather than once in each worker.
        locate_pipeline()
    finished: list[Path] = []

    def unfinished() -> Iterator[Shard]:
        for number, passages in enumerate(_shards(files, shard_characters, summary)):
            if (path := _shard_path(folder, number)).exists():
                finished.append(path)
            else:
                yield number, passages

    for number, content, counts in (
        _on_cluster(unfinished(), cluster) if cluster else _on_cores(unfinished(), jobs)
    ):
        write_atomically(_shard_path(folder, number), content)
        _count_finished(finished, summary)
        summary.counts += counts
        summary.shards += 1
        report(summary)
    _count_finished(finished, summary)
    write_atomically(
        folder / _SUMMARY, json.dumps(asdict(summary) | {"counts": dict(summary.counts)}, indent=2).encode()
    )
    report(summary)
    return summary


def _count_finished(finished: list[Path], summary: Summary) -> None:
    while finished:
        with _reading(finished.pop()) as records:
            summary.counts.update(next(records))
        summary.shards += 1
        summary.resumed += 1


def _shard_path(folder: Path, number: int) -> Path:
    return folder / f"shard-{number:06}.jsonl.gz"


def _claim(folder: Path, files: Sequence[Entry], shard_characters: int) -> None:
    """Shards of another corpus would be taken for this one's."""
    listing = json.dumps([[file.name, Path(file.path).stat().st_size] for file in files])
    identity = {
        "files": hashlib.sha256(listing.encode()).hexdigest(),
        "shard": shard_characters,
        "features_version": FEATURES_VERSION,
    }
    content = json.dumps(identity).encode()
    if is_mined(folder) and (folder / _CORPUS).read_bytes() != content and any(folder.glob("shard-*")):
        raise TlinkerError(
            f"{folder}: this holds pairs mined from other files. Choose another folder, or empty it."
        )
    write_atomically(folder / _CORPUS, content)


def _shards(files: Iterable[Entry], size: int, summary: Summary) -> Iterator[list[Passage]]:
    shard: list[Passage] = []
    filled = 0
    for passage in (passage for file in files for passage in read_passages(file, summary.passed_over.append)):
        if passage.content is Content.UNREADABLE:
            summary.problems.append(passage.text)
            continue
        shard.append(passage)
        filled += len(passage.text) + 20
        if filled >= size:
            yield shard
            shard, filled = [], 0
    if shard:
        yield shard


def mine_shard(shard: Shard) -> Mined:
    number, passages = shard
    examples, counts = extract(passages)
    lines = [json.dumps(counts), *(json.dumps(asdict(example)) for example in examples)]
    return number, gzip.compress("\n".join(lines).encode(), 6, mtime=0), counts


def _on_cores(shards: Iterator[Shard], jobs: int) -> Iterator[Mined]:
    from joblib import Parallel, delayed

    parallel = Parallel(jobs, return_as="generator_unordered", batch_size=1)
    yield from parallel(delayed(mine_shard)(shard) for shard in shards)


def _on_cluster(shards: Iterator[Shard], address: str) -> Iterator[Mined]:
    """The workers need tlinker installed, but not the corpus: shards are sent to them a few at a time."""
    try:
        import distributed
    except ImportError as error:
        raise TlinkerError(
            'Mining on a cluster needs Dask. Install it with: pip install ".[dask]"'
        ) from error
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=15)
    except (OSError, ValueError) as error:
        raise TlinkerError(f"No Dask scheduler answers at {address} ({error}). Check the address.") from error
    with client:
        window = 2 * max(1, sum(client.nthreads().values()))
        running = dask.as_completed(
            [client.submit(mine_shard, shard, pure=False) for shard in islice(shards, window)]
        )
        for future in running:
            yield future.result()
            running.update([client.submit(mine_shard, shard, pure=False) for shard in islice(shards, 1)])


@contextmanager
def _reading(shard: Path) -> Iterator[Iterator[Any]]:
    try:
        with gzip.open(shard, "rt", encoding="utf-8") as lines:
            yield map(json.loads, lines)
    except (OSError, EOFError, ValueError, KeyError, TypeError, StopIteration, zlib.error) as error:
        raise InputError(str(shard), f"this shard is damaged ({error}). Delete it and mine again.") from error


def is_mined(folder: Path) -> bool:
    return (folder / _CORPUS).is_file()


def read_mined(folder: Path) -> tuple[list[Example], list[str]]:
    """The pairs of a finished run, temporal or not, and the names of its sources."""
    if not is_mined(folder):
        raise InputError(
            str(folder), "this is not a folder of mined pairs. Make one with `tlinker markers mine`."
        )
    shards = sorted(folder.glob("shard-*.jsonl.gz"))
    try:
        summary = json.loads((folder / _SUMMARY).read_bytes())
    except (OSError, ValueError):
        summary = {}
    if summary.get("shards") != len(shards):
        raise InputError(
            str(folder), "its mining is unfinished. Run the same `tlinker markers mine` again to resume."
        )
    examples = []
    for shard in shards:
        with _reading(shard) as records:
            examples += [Example.from_json(record) for record in islice(records, 1, None)]
    return examples, summary["sources"]


def examples_in(
    paths: Sequence[Path], *, jobs: int = -1, report: Callable[[Summary], None] = lambda _: None
) -> list[Example]:
    """The pairs of mined folders, or of a corpus, which is then mined without being kept."""
    if all(map(is_mined, paths)):
        return [example for path in paths for example in read_mined(path)[0]]
    with tempfile.TemporaryDirectory() as folder:
        if problems := mine(paths, Path(folder), jobs=jobs, report=report).problems:
            raise TlinkerError("\n".join(problems))
        return read_mined(Path(folder))[0]
