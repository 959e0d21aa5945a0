"""Editing a workspace's guidelines, and finding those that it had earlier."""

from dataclasses import dataclass, replace

from annotator.errors import TlinkerError
from annotator.formats.schemes import MOST_GUIDELINE_CHARACTERS
from annotator.timeml.scheme import Scheme
from annotator.workspace.store import Workspace


class GuidelinesError(TlinkerError):
    """The guidelines cannot be saved as they are."""


@dataclass(frozen=True, slots=True)
class EarlierGuidelines:
    """These are guidelines that the workspace once had."""

    text: str
    scheme: str
    """The name of the scheme to which they belonged."""
    made_at: float


def save_guidelines(workspace: Workspace, text: str, replacing: str) -> None:
    """Store new guidelines in place of the text that their author started from.

    Raises:
        GuidelinesError: they are too long, or someone else has saved others since.
    """
    if len(text) > MOST_GUIDELINE_CHARACTERS:
        raise GuidelinesError(
            f"The guidelines were not saved. They have {len(text):,} characters, and may have "
            f"{MOST_GUIDELINE_CHARACTERS:,}. Shorten them, or link to a longer document."
        )

    def edited(scheme: Scheme) -> Scheme:
        if scheme.guidelines not in (replacing, text):
            raise GuidelinesError("Your text was not saved, because someone else has changed the guidelines.")
        return replace(scheme, guidelines=text if text.strip() else "")

    workspace.update_scheme(edited)


def earlier_guidelines(workspace: Workspace) -> list[EarlierGuidelines]:
    """List each text other than the present one once, the latest first, with the time at which it was written."""
    texts: dict[str, EarlierGuidelines] = {}
    for made_at, version in workspace.scheme_versions():
        texts[version.guidelines] = EarlierGuidelines(version.guidelines, version.name, made_at)
    return [earlier for earlier in list(texts.values())[1:] if earlier.text]
