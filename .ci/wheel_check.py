"""Run by an installed wheel's own Python, far from the checkout: use each shipped model and template."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import annotator
from annotator.resources import APP_SCRIPT, PACKAGE, SAMPLE_CORPUS, STREAMLIT_SETTINGS

assert Path(annotator.__file__).is_relative_to(sys.prefix), annotator.__file__
assert not find_spec("torch"), "the default model and its rounds must work without PyTorch"
for shipped in (
    STREAMLIT_SETTINGS,
    PACKAGE / "Caddyfile",
    PACKAGE / "app" / "study" / "table.html",
    PACKAGE / "study_site" / "templates" / "item.html",
    APP_SCRIPT.parent / "frontend" / "screen" / "main.js",
):
    assert shipped.is_file(), shipped

tlinker = Path(sys.executable).with_name("tlinker")
story = SAMPLE_CORPUS / "timebank" / "ferry-strike.tml"
for model in ("compact", "linear", "markers"):
    subprocess.run([tlinker, "annotate", story, "--model", model, "--out", model], check=True)
    assert len(annotator.read(Path(model, story.name)).links) > 5, model
subprocess.run(
    [tlinker, "annotate", story, "--scheme", "matres", "--to", "table", "--out", "pairs"], check=True
)
assert "\tBEFORE" in Path("pairs", "pairs.tsv").read_text(encoding="utf-8")
subprocess.run([tlinker, "import", "linear", "--workspace", "workspace"], check=True)
subprocess.run([tlinker, "repair", SAMPLE_CORPUS, "--out", "repaired"], check=True)
subprocess.run([tlinker, "retrain", "repaired", "--workspace", "workspace"], check=True)
subprocess.run([tlinker, "study", "create", "--workspace", "workspace"], check=True)
subprocess.run([tlinker, "backup", "backup.zip", "--workspace", "workspace"], check=True)
subprocess.run([tlinker, "restore", "backup.zip", "--workspace", "restored"], check=True)
subprocess.run([tlinker, "study", "report", "--workspace", "restored", "--html", "report.html"], check=True)
