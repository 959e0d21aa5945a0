import os
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient

from annotator.resources import PACKAGE


@pytest.mark.slow
def test_the_example_notebook_runs_in_a_kernel_and_writes_its_table(tmp_path, monkeypatch):
    # The kernel must be this environment's, whichever others the user has registered.
    monkeypatch.setenv("JUPYTER_PATH", str(Path(sys.prefix, "share", "jupyter")))
    monkeypatch.setenv("PYTHONPATH", str(PACKAGE.parent), prepend=os.pathsep)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    notebook = nbformat.read(PACKAGE.parent / "docs" / "training-table.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, startup_timeout=300).execute(cwd=tmp_path)

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
    shown = [output.data.get("text/html", "") for output in outputs if "data" in output]
    assert sum("<svg" in html for html in shown) == 2 and sum("<sub" in html for html in shown) == 1

    table = pd.read_json(tmp_path / "training-table.jsonl", lines=True)
    assert table.document.nunique() == 8 and set(table.groupby("document").split.nunique()) == {1}
    assert set(table.label) == {"BEFORE", "AFTER", "EQUAL"} and set(table.stated) == {True, False}
    for row in table.itertuples():
        assert row.text[row.a_start :].startswith(row.a) and row.text[row.b_start :].startswith(row.b)
    (row,) = table.query("a == 'struck' and b == 'alerted'").itertuples()
    assert (row.label, row.stated) == ("BEFORE", False)
