"""What `--scheme` does on a command that has a workspace."""

from typing import TYPE_CHECKING

from annotator.cli.output import tell
from annotator.timeml.scheme import Scheme

if TYPE_CHECKING:
    from annotator.workspace.store import Workspace


def apply_scheme(workspace: "Workspace", scheme: Scheme) -> None:
    """Make this the workspace's scheme, and say on standard error what that does to the work in it."""
    from annotator.workflows.changing_scheme import change_scheme

    for line in change_scheme(workspace, scheme).lines():
        tell(line)
