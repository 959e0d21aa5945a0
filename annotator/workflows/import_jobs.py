"""Imports that run beside the app's page, since Streamlit stops the page's own script at every click."""

import logging
import threading
import uuid
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Generic, TypeVar

from annotator.errors import InputError, TlinkerError
from annotator.formats.inputs import Dating, Tagging, find_inputs, find_uploaded_inputs
from annotator.formats.link_tables import LinkTables, find_tables
from annotator.formats.sources import Found, watched
from annotator.formats.standoff.naming import Naming
from annotator.formats.standoff.report import Tally
from annotator.formats.walking import PassedOver
from annotator.timeml.scheme import Scheme
from annotator.workflows.importing import Imported, import_documents
from annotator.workflows.table_import import TableImport, TableReport
from annotator.workspace.store import Workspace

Request = TypeVar("Request")
Report = TypeVar("Report")


class ImportJob(Generic[Request, Report]):
    """An import job runs to its end in a thread, whatever happens to the page, and keeps its reports."""

    def __init__(
        self,
        request: Request,
        find: Callable[[], Iterable[Found]],
        run: Callable[[], Iterable[Report | InputError]],
        *,
        asks: bool = False,
    ) -> None:
        """`find` gives one item for each report that `run` will give, so that progress can be shown.

        A job that `asks` imports nothing if other tools' files leave the user something to decide.
        """
        self.id = uuid.uuid4().hex
        self.conversions, self._asks = Tally(), asks
        self.is_waiting = False
        """Whether it ended before importing, so that the user can say what the files' names mean."""
        self.request, self._find, self._run = request, find, run
        self.total: int | None = None
        self.reports: list[Report | InputError] = []
        self.failure: str | None = None
        self.tables: TableReport | None = None
        """What the tables of labelled pairs among the files did, if there were any."""
        self.is_over = False
        """It is set between the job's end and a new run of the page, so the page shows all that was imported."""
        self.thread = threading.Thread(target=self._work, name="import", daemon=True)

    def problems(self) -> tuple[list[InputError], list[PassedOver]]:
        """Return the files that were refused, and those that were passed over."""
        problems = [report for report in self.reports if isinstance(report, InputError)]
        passed_over = [problem for problem in problems if isinstance(problem, PassedOver)]
        return [problem for problem in problems if not isinstance(problem, PassedOver)], passed_over

    def _work(self) -> None:
        try:
            self.total = sum(1 for _ in watched(self._find(), self.conversions))
            self.is_waiting = self._asks and bool(self.conversions.unknown() or self.conversions.in_thyme)
            for report in () if self.is_waiting else self._run():
                self.reports.append(report)
        except TlinkerError as error:
            self.failure = str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("An import failed")
            self.failure = f"tlinker failed with an internal error ({error!r}). Please report it."


class LatestImports(Generic[Request, Report]):
    """This holds each visitor's latest import of one kind, outside their session so that a reload finds it."""

    def __init__(self) -> None:
        self._jobs: dict[str, ImportJob[Request, Report]] = {}
        self._lock = threading.Lock()

    def start(self, visitor: str, job: ImportJob[Request, Report]) -> bool:
        """Start the job and return True, unless the visitor's last import is still running."""
        with self._lock:
            if visitor in self._jobs and self._jobs[visitor].thread.is_alive():
                return False
            self._jobs[visitor] = job
            job.thread.start()
            return True

    def latest(self, visitor: str) -> ImportJob[Request, Report] | None:
        with self._lock:
            return self._jobs.get(visitor)

    def dismiss(self, job: ImportJob[Request, Report]) -> None:
        with self._lock:
            self._jobs = {visitor: kept for visitor, kept in self._jobs.items() if kept is not job}


@dataclass(frozen=True, slots=True)
class ImportRequest:
    """An import request says which files to import as documents, and how to date and tag them."""

    uploads: Sequence[tuple[str, bytes]]
    paths: Sequence[Path]
    dating: Dating
    tagging: Tagging
    names: Mapping[str, str] | None = None
    """This maps other tools' names to ours. It is None until the user has been asked."""
    any_language: bool = False

    def find(self, scheme: Scheme, tables: Container[str] = ()) -> Iterable[Found]:
        naming = Naming(scheme, self.names or {})
        uploaded = find_uploaded_inputs(self.uploads, self.dating, tables, naming)
        return chain(uploaded, find_inputs(self.paths, self.dating, tables, naming))


def documents_job(
    workspace: Workspace, request: ImportRequest, earlier: Iterable[Imported] = ()
) -> ImportJob[ImportRequest, Imported]:
    """`earlier` is what the same files gave before the user answered a question about them."""
    first = {(report.path, report.id): report for report in earlier}

    @cache
    def tables() -> LinkTables:
        return find_tables(workspace.settings().base, request.paths, uploads=request.uploads)

    def find() -> Iterable[Found]:
        return chain(tables().errors, request.find(workspace.settings().scheme, tables().taken))

    def run() -> Iterator[Imported | InputError]:
        from joblib import cpu_count

        day, tagging = request.dating.date, request.tagging
        reports = import_documents(
            workspace, find(), day, tagging, any_language=request.any_language, workers=cpu_count()
        )
        for report in reports:
            if isinstance(report, Imported) and (before := first.get((report.path, report.id))):
                is_tagged_now = before.unsought and tagging is Tagging.ALL_MISSING
                is_changed = is_tagged_now or before.language != report.language
                report = (
                    replace(
                        before,
                        unsought=report.unsought,
                        warnings=report.warnings,
                        spans_added=report.spans_added,
                        language=report.language,
                    )
                    if is_changed
                    else before
                )
            yield report
        if tables():
            linking = TableImport(workspace, tables())
            yield from (report for report in linking.run() if isinstance(report, InputError))
            job.tables = linking.report() if linking.covered else None

    job: ImportJob[ImportRequest, Imported] = ImportJob(request, find, run, asks=request.names is None)
    return job
