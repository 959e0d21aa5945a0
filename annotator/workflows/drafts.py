"""Reading drafts back from a workspace."""

from annotator.editing.draft import Draft
from annotator.timeml.reader import read_document
from annotator.workspace.records import SOLE_ANNOTATOR
from annotator.workspace.store import Workspace


def load_draft(workspace: Workspace, number: int, person: str = SOLE_ANNOTATOR) -> Draft:
    name, content = workspace.source(number, person)
    with workspace.log(number, person=person) as log:
        return Draft(read_document(content, name), log.since(0))
