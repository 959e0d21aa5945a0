"""Reading drafts back from a workspace."""

from annotator.editing.draft import Draft
from annotator.editing.former_ids import with_current_ids
from annotator.formats.timeml.reader import read_document
from annotator.workspace.records import SOLE_ANNOTATOR
from annotator.workspace.store import Workspace


def load_draft(workspace: Workspace, number: int, owner: str = SOLE_ANNOTATOR) -> Draft:
    name, content = workspace.source(number, owner)
    document = read_document(content, name)
    with workspace.log(number, owner=owner) as log:
        return Draft(document, (with_current_ids(edit, document) for edit in log.since(0)))
