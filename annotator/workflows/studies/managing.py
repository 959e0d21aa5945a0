"""The changes that a researcher makes to a workspace's studies. Each raises `StudyError` if it is refused."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from annotator.study.design import Design
from annotator.workflows.studies import making
from annotator.workspace.store import Workspace
from annotator.workspace.studies import Studies, Study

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

    def edit_item(self, study: Study, item_id: str, text: str, gold: str) -> None:
        making.edit_item(self._studies, study, item_id, text, gold)

    def drop_item(self, study: Study, item_id: str) -> None:
        making.drop_item(self._studies, study, item_id)

    def save_wording(self, study: Study, seen: Mapping[str, Any], typed: Mapping[str, Any]) -> None:
        """Store the `typed` fields of the design, provided that they still have the values that were `seen`."""
        trimmed = {field: value.strip() if field in _TRIMMED else value for field, value in typed.items()}
        self._studies.change(replace(study, design=replace(study.design, **seen)), **trimmed)
