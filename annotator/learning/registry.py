"""Finding the code that reads a model's folder, by the kind that its manifest gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.metadata import entry_points
from typing import Generic, TypeVar

from annotator.errors import ModelError
from annotator.learning.folders import ModelFolder

Model = TypeVar("Model")


@dataclass(frozen=True, slots=True)
class Registry(Generic[Model]):
    """A registry has a loader for each kind of one sort of model, such as link models.

    An installed package adds a kind by an entry point in `group`: its name is the kind, and its object is the
    loader. A folder only names its kind, so loading one runs no code that came with it.
    """

    sort: str
    group: str
    built_in: Mapping[str, Callable[[ModelFolder], Model]]
    advice: str
    """What to do about a folder that is not of this sort."""

    def knows(self, kind: str) -> bool:
        return kind in self.built_in or kind in entry_points(group=self.group).names

    def load(self, folder: ModelFolder) -> Model:
        """Raise `ModelError` if the folder is damaged, or if nothing that is installed can read its kind."""
        kind = folder.manifest().kind
        with folder.reading():
            return (self.built_in.get(kind) or self._installed(kind, folder))(folder)

    def _installed(self, kind: str, folder: ModelFolder) -> Callable[[ModelFolder], Model]:
        if not self.knows(kind):
            raise ModelError(
                f"{folder.path}: this is not a {self.sort} that tlinker can read, as its kind is “{kind}”. "
                f"Install the package that adds this kind, or {self.advice}."
            )
        entry = entry_points(group=self.group)[kind]
        try:
            loader: Callable[[ModelFolder], Model] = entry.load()
        except Exception as error:  # importing another package can raise anything
            raise ModelError(
                f"{folder.path}: the code for its kind, {entry.value}, cannot be imported ({error!r}). "
                "Install its package again."
            ) from error
        return loader
