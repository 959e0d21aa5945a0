"""Model-written projects, laid out as INCEpTION exports them."""

import io
import zipfile

import pytest

from annotator.formats import walking
from annotator.formats.inputs import find_inputs
from annotator.formats.sources import SourceFile
from annotator.formats.walking import PassedOver
from tests.formats.test_sources import lay_out
from tests.support.standoff import EXPECTED, TEXT, annotation, encoded, losses, only, upload, xmi


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def work(person, **given):
    return zipped({f"{person}.xmi": xmi(**given)["a.xmi"], "TypeSystem.xml": "<typeSystemDescription/>"})


PROJECT = {
    "source/ferry.txt": TEXT,
    "annotation/ferry.txt/ann.zip": work("ann"),
    "annotation/ferry.txt/bo.zip": work("bo"),
    "annotation/ferry.txt/INITIAL_CAS.zip": work("INITIAL_CAS", spans=[], links=[]),
    "annotation_ser/ferry.txt/ann.ser": b"\xac\xed\0\5",
    "curation/ferry.txt/CURATION_USER.zip": work("CURATION_USER"),
    "exportedproject.json": '{"name": "ferries", "description": "About ferries", "layers": []}',
}


@pytest.mark.parametrize("is_unpacked", [False, True])
def test_a_project_gives_each_persons_work_and_nothing_else(tmp_path, is_unpacked):
    lay_out(tmp_path, encoded(PROJECT) if is_unpacked else {"project.zip": zipped(PROJECT)})
    found = list(find_inputs([tmp_path]))
    assert {source.name: annotation(source) for source in found if isinstance(source, SourceFile)} == {
        "annotation/ann/ferry.tml": EXPECTED,
        "annotation/bo/ferry.tml": EXPECTED,
        "curation/CURATION_USER/ferry.tml": EXPECTED,
    }
    assert all(isinstance(other, SourceFile | PassedOver) for other in found)


def test_a_project_without_xmi_says_how_to_export_it():
    files = {name: content for name, content in PROJECT.items() if not name.endswith(".zip")}
    told = " ".join(map(str, upload({"project.zip": zipped(files)})))
    assert "exported with UIMA CAS XMI" in told and "this archive holds no" in told


def test_another_corpus_keeps_its_folder_called_source(tmp_path):
    lay_out(tmp_path, encoded({"source/ferry.txt": TEXT}))
    assert [source.name for source in find_inputs([tmp_path])] == ["source/ferry.tml"]


def test_inner_archives_have_the_outer_ones_limits_and_go_one_level_deep(monkeypatch):
    inner = {"../../../x.xmi": "", "deeper.zip": work("cy")}
    files = {"annotation/a.txt/ann.zip": zipped(inner), "annotation/a.txt/cut.zip": work("bo")[:40]}
    outside, deeper, cut = map(str, upload({"p.zip": zipped(files)}))
    assert "leads outside" in outside and "inside an archive" in deeper and "inside an archive" in cut
    monkeypatch.setattr(walking, "MAX_ARCHIVE_BYTES", 10_000)
    (error,) = upload({"p.zip": zipped({"annotation/a.txt/ann.zip": zipped({"ann.xmi": " " * 20_000})})})
    assert "unpacks to more than" in str(error)


def test_a_lemma_is_no_label():
    layers = (
        '<seg:Lemma xmi:id="90" sofa="1" begin="0" end="3" value="time"/>'
        '<dep:ROOT xmi:id="91" sofa="1" Governor="90" Dependent="90" DependencyType="root"/>'
    )
    declared = (
        'xmlns:seg="http:///de/tudarmstadt/ukp/dkpro/core/api/segmentation/type.ecore" '
        'xmlns:dep="http:///de/tudarmstadt/ukp/dkpro/core/api/syntax/type/dependency.ecore" xmlns:cas='
    )
    source = only({"a.xmi": xmi(more=layers)["a.xmi"].replace("xmlns:cas=", declared)})
    assert (annotation(source), list(losses(source).values())) == (EXPECTED, [2])


@pytest.mark.parametrize("feature", ['value="2024" label=', 'value="2024" EntityType='])
def test_a_projects_own_layer_may_hold_the_label_under_another_name(feature):
    head, links = xmi()["a.xmi"].split("<custom:Relation", 1)
    source = only({"a.xmi": f"{head.replace('label=', feature)}<custom:Relation{links}"})
    assert annotation(source) == EXPECTED
    assert (
        next(time for time in source.read().mentions.values() if time.kind == "time").attributes["value"]
        == "2024"
    )
