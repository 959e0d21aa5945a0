"""`tlinker repair`."""

from typing import TYPE_CHECKING, Annotated

import typer

from annotator.algebra.removal import SECONDS
from annotator.cli.options import (
    AnyLanguage,
    Dates,
    DuringAsInclusion,
    Json,
    NameMap,
    OutFolder,
    Paths,
    SchemeName,
    chosen_scheme,
    naming,
)
from annotator.cli.output import (
    Failures,
    print_json,
    tell,
    tell_conversions,
    tell_dates_left_out,
    tell_foreign,
    with_progress,
)
from annotator.errors import ModelError
from annotator.formats.standoff.report import Tally
from annotator.timeml.wording import count, exact_phrase, link_in_words

if TYPE_CHECKING:
    from annotator.relations.estimates import Estimator
    from annotator.workflows.repairing import Repaired


def repair(
    paths: Paths,
    out: OutFolder,
    dates: Dates = False,
    during_as_inclusion: DuringAsInclusion = False,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The model that chooses among equally small repairs: compact, another, or none.",
        ),
    ] = None,
    remove_only: Annotated[
        bool,
        typer.Option("--remove-only", help="Never give a link another relation in place of removing it."),
    ] = False,
    seconds: Annotated[
        float, typer.Option(min=0, help="How long to search for each document's smallest repair.")
    ] = SECONDS,
    json: Json = False,
    scheme: SchemeName = None,
    names: NameMap = None,
    any_language: AnyLanguage = False,
) -> None:
    """Write consistent copies with the fewest links changed or removed, and list them."""
    from annotator.proposals.languages import links_only_english
    from annotator.workflows.repairing import Method, repair_files

    chosen = chosen_scheme(scheme, dates=dates, during_as_inclusion=during_as_inclusion)
    conversions = Tally(naming(chosen, names))
    english_only = not any_language and links_only_english(model or "")
    method = Method(chosen, _estimator(model), remove_only, seconds, english_only)
    failures = Failures()
    reports = []
    languages: list[str] = []
    for path, repaired in failures.sift(
        with_progress(repair_files(paths, out, method, conversions), "Repairing")
    ):
        reports.append({"path": path, **repaired.to_json()})
        languages += [repaired.language] if repaired.language else []
        if not json:
            _print(path, repaired)
    tell_conversions(conversions)
    tell_foreign(languages)
    touched = sum(len(report["changes"]) for report in reports)
    if json:
        errors = [{"path": getattr(error, "path", None), "message": str(error)} for error in failures.errors]
        print_json({"links_touched": touched, "documents": reports, "errors": errors})
    else:
        mended = sum(bool(report["changes"]) for report in reports)
        inexact = sum(not report["exact"] for report in reports)
        verdict = (
            f" In {count(inexact, 'document')}, fewer might do."
            if inexact
            else " No fewer would do." * bool(touched)
        )
        print(
            f"{count(len(reports), 'document')} written to {out}: "
            f"{mended:,} repaired, by touching {count(touched, 'link')}.{verdict}"
        )
        if not dates:
            tell_dates_left_out()
    failures.exit_if_any()


def _estimator(model: str | None) -> "Estimator | None":
    from annotator.learning.shipped import DEFAULT_MODEL
    from annotator.nlp.install import locate_pipeline
    from annotator.proposals.registry import load_estimator

    if model == "none":
        return None
    try:
        locate_pipeline()
    except ModelError as error:
        if model:
            raise
        tell(f"{error}\nGoing on without a model: the repairs are as small, but ties are broken blindly.")
        return None
    return load_estimator(model or DEFAULT_MODEL)


def _print(path: str, repaired: "Repaired") -> None:
    document, algebra = repaired.document, repaired.scheme.algebra
    for mend in (*repaired.mends, *repaired.outdated):
        place = ", ".join(filter(None, [path, f"line {document.link_elements[mend.key].line}", mend.old.id]))
        if mend.new:
            basis = (
                f"{mend.new.model}: {mend.new.confidence:.0%}"
                if mend.new.model
                else "the other links imply it"
            )
            outcome = f"now “{exact_phrase(mend.new.relation, algebra)}” ({basis})"
        else:
            outcome = (
                "removed"
                if mend.old.asserted
                else f"removed, as it was only {mend.old.origin} and no longer fits"
            )
        print(f"{place}: {link_in_words(document, mend.old, algebra)}: {outcome}")
    if not repaired.is_exact:
        print(
            f"{path}: time ran out. {count(len(repaired.mends), 'link')} were touched, and at least "
            f"{repaired.at_least:,} must be. Raise --seconds to search for longer."
        )
