"""Files built to exhaust a reader, given to the real command under a cap on its memory and its processor time."""

import gzip
import json
import subprocess
import sys
import zipfile

import pytest

from tests.support.documents import story

pytestmark = pytest.mark.slow

resource = pytest.importorskip("resource", reason="only Unix can cap a process")
MOST_BYTES, MOST_SECONDS = 800 * 2**20, 60


def entities(declarations, body):
    return f"<!DOCTYPE TimeML [{declarations}]><TimeML>{body}</TimeML>"


def timeml(body):
    return f"<TimeML>{body}</TimeML>"


LAUGHS = '<!ENTITY a0 "ha">' + "".join(f'<!ENTITY a{n} "{f"&a{n - 1};" * 10}">' for n in range(1, 12))
INSTANCES = "".join(f'<MAKEINSTANCE eventID="e1" eiid="ei{n}"/>' for n in range(20_000))
HOSTILE = {
    "laughs.tml": (lambda: entities(LAUGHS, "&a11;"), "expands to"),
    "repeated-entity.tml": (lambda: entities(f'<!ENTITY a "{"x" * 200}">', "&a;" * 3_000_000), "longer than"),
    "external.tml": (lambda: entities('<!ENTITY a SYSTEM "good.tml">', "&a;"), "never fetched"),
    "nested.tml": (lambda: timeml("<a>" * 5_000_000), "nested more than"),
    "elements.tml": (lambda: timeml("<TLINK/>" * 5_000_000), "300,000 elements"),
    "one-tag.tml": (lambda: timeml("<a " + 'b="" ' * 8_000_000 + "/>"), "longer than"),
    "instances.tml": (
        lambda: timeml(f'<EVENT eid="e1">{"word " * 200_000}</EVENT>{INSTANCES}'),
        "together cover",
    ),
    "page.xml": (lambda: "<!DOCTYPE html><html><body>Not found</body></html>", "web page"),
    "cut.tml": (lambda: story()[:200], "stops before"),
    "empty.tml": (lambda: "", "empty"),
}


def capped(*words):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))

    command = [sys.executable, "-m", "annotator", *map(str, words)]
    return subprocess.run(command, preexec_fn=cap, capture_output=True, text=True)


def test_each_is_refused_with_its_cause_and_the_good_file_is_still_read(tmp_path):
    causes = {name: cause for name, (_, cause) in HOSTILE.items()}
    for name, (make, _) in HOSTILE.items():
        (tmp_path / name).write_text(make())
    (tmp_path / "good.tml").write_text(story(), encoding="utf-8")
    (tmp_path / "huge.tml.gz").write_bytes(gzip.compress(b"<" * 2**24, 1) * 100)
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("../escape.tml", story())
        for number in range(20):
            archive.writestr(f"{number}.tml", b"<TimeML>" + b" " * 45_000_000)
    causes |= {"huge.tml.gz": "larger than", "escape.tml": "outside the archive"}
    causes |= {f"{number}.tml": "longer than" for number in range(20)}

    result = capped("check", tmp_path, "--json")
    assert result.returncode == 2, result.stderr[-500:]
    report = json.loads(result.stdout)
    messages = {error["path"].rpartition("/")[2]: error["message"] for error in report["errors"]}
    assert messages.keys() == causes.keys() and len(report["documents"]) == 1
    assert {name: messages[name] for name, cause in causes.items() if cause not in messages[name]} == {}


def test_oversized_stories_are_refused_before_any_is_tagged(tmp_path):
    stories = {
        "long.txt": "It fell. " * 3_000_000,
        "deep.jsonl": "[" * 5_000_000,
        "cell.csv": f'id,text\n1,"{"x" * 2**25}',
    }
    for name, text in stories.items():
        (tmp_path / name).write_text(text)
    result = capped("import", *(tmp_path / name for name in stories), "--workspace", tmp_path / "workspace")
    assert result.returncode == 2 and "3 unusable" in result.stdout, result.stderr[-500:]
    assert all(
        cause in result.stderr for cause in ("longer than the limit", "nested too deep", "cannot be read")
    )
