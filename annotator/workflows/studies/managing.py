"""The changes that a researcher makes to a workspace's studies. Each raises `StudyError` if it is refused."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from annotator.errors import StudyError
from annotator.markers.items import Item, with_one_gap
from annotator.markers.pairs import MARKERS
from annotator.study.design import Design
from annotator.workspace.store import Workspace
from annotator.workspace.studies import Studies, Study

_EDITED = ", then edited"
_TRIMMED = ("id_parameter", "completion_code", "completion_url")


class StudyManager:
    """A manager makes every change to a study. A change is refused if what the researcher saw is out of date."""

    def __init__(self, workspace: Workspace) -> None:
        self._studies = Studies(workspace.database)

    def create(self, name: str, design: Design) -> Study:
        return self._studies.add(name, design)

    def rename(self, study: Study, name: str) -> Study:
        return self._studies.rename(study, name)

    def delete(self, study: Study, participant_count: int) -> None:
        self._studies.delete(study, participant_count)

    def remove_participant(self, study: Study, name: str) -> None:
        self._studies.remove_participant(study, name)

    def set_open(self, study: Study, is_open: bool) -> None:
        self._studies.change(study, is_open=is_open)

    def replace_items(self, study: Study, new: Design) -> None:
        self._studies.change(study, items=new.items, source=new.source)

    def edit_item(self, study: Study, item_id: str, text: str | None, gold: str | None) -> Study:
        """Give an item another sentence or gold marker. None keeps what it has, and an empty gold marker is none."""
        item = _find_item(study, item_id)
        marker = item.gold if gold is None else gold.strip().lower() or None
        if marker and marker not in MARKERS:
            raise StudyError(f"The gold marker “{gold}” is none of {', '.join(MARKERS)}.")
        try:
            edited = replace(item, text=item.text if text is None else with_one_gap(text), gold=marker)
        except ValueError as error:
            raise StudyError(str(error)) from error
        return self._with_items(study, tuple(edited if old is item else old for old in study.design.items))

    def drop_item(self, study: Study, item_id: str) -> Study:
        item = _find_item(study, item_id)
        return self._with_items(study, tuple(other for other in study.design.items if other is not item))

    def _with_items(self, study: Study, items: tuple[Item, ...]) -> Study:
        """The report names the items' source, so it must say that they are no longer as they came."""
        if items == study.design.items:
            return study
        source = study.design.source.removesuffix(_EDITED) + _EDITED
        return self._studies.change(study, items=items, source=source)

    def save_wording(self, study: Study, seen: Mapping[str, Any], typed: Mapping[str, Any]) -> None:
        """Store the `typed` fields of the design, provided that they still have the values that were `seen`."""
        trimmed = {field: value.strip() if field in _TRIMMED else value for field, value in typed.items()}
        self._studies.change(replace(study, design=replace(study.design, **seen)), **trimmed)


def _find_item(study: Study, item_id: str) -> Item:
    for item in study.design.items:
        if item.id == item_id:
            return item
    raise StudyError(f"“{study.name}” has no item “{item_id}”.")
