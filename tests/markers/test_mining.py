import gzip
import json
import re
import shutil
from collections import Counter

import pytest

from annotator.errors import InputError, TlinkerError
from annotator.formats.corpus import split_trees
from annotator.markers.mining import mine, read_mined
from annotator.markers.pairs import MARKERS
from tests.support.trees import FIGURE_1, FRONTED_WHEN, tree_with, write_bllip


def mined(paths, folder, **options):
    summary = mine(paths, folder, **{"jobs": 1, **options})
    return summary, read_mined(folder)[0]


@pytest.fixture(scope="module")
def bllip(tmp_path_factory):
    return write_bllip(tmp_path_factory.mktemp("bllip"), articles=12)


@pytest.mark.parametrize("packing", [None, "gztar", "zip"])
def test_bllip_is_read_from_its_folders_or_an_archive(bllip, tmp_path, packing):
    source = tmp_path / shutil.make_archive(tmp_path / "bllip", packing, bllip) if packing else bllip
    _, examples = mined([source], tmp_path / "pairs")
    assert Counter(example.marker for example in examples) == dict.fromkeys(MARKERS, 12)
    assert len({example.document for example in examples}) == 12


def test_the_real_treebank_yields_its_temporal_clauses(data, tmp_path):
    summary, examples = mined([data / "treebank"], tmp_path)
    assert (len(examples), summary.counts["broken trees"]) == (252, 0)
    with_adverb = [
        example.pair.subordinate.phrases[3] > 0 for example in examples if example.marker == "when"
    ]
    assert sum(with_adverb) / len(with_adverb) < 0.3, "the trace of *when* is being counted"


def test_broken_trees_are_counted_and_their_neighbours_kept(tmp_path):
    unclosed, untagged = "(S1 (S (NP (NN cut)\n   (VP (VBD short)\n", "(S1 (S (NP two words) (VP (VBD x))))\n"
    (tmp_path / "w7_001.000").write_text(
        FIGURE_1 + unclosed + FRONTED_WHEN + untagged + "(S1 (-NONE- *))\n" + tree_with("as")
    )
    summary, examples = mined([tmp_path / "w7_001.000"], tmp_path / "pairs")
    assert [example.marker for example in examples] == ["after", "when", "as"]
    assert summary.counts["broken trees"] == 2


def test_trees_may_share_a_line_or_have_an_empty_root():
    lines = ["( (S (NN a))) (ROOT (NN b))\n", "(\n", "(S (NN c))\n", ")\n"]
    assert list(split_trees(lines)) == ["( (S (NN a)))", "(ROOT (NN b))", "( (S (NN c)) )"]


def test_a_treebank_without_function_tags_still_yields_pairs(tmp_path):
    (tmp_path / "parsed.txt").write_text(re.sub("-(TMP|SBJ)", "", tree_with("until")))
    assert [example.marker for example in mined([tmp_path / "parsed.txt"], tmp_path / "pairs")[1]] == [
        "until"
    ]


def test_text_and_json_lines_give_the_same_pair(tmp_path):
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    (corpus / "wrapped.txt").write_bytes(
        "Mr. Hale left the room before the\r\nvote began.\r\n".encode("utf-16")
    )
    record = json.dumps({"id": 7, "text": "Mr. Hale left the room before the vote began."})
    (corpus / "news.jsonl.gz").write_bytes(
        gzip.compress(f'// exported\n{record}\n{{"id": 8}}\n{{"text": "cut'.encode())
    )
    summary, (first, second) = mined([corpus], tmp_path / "pairs")
    assert (first.pair, first.marker, summary.counts["broken records"]) == (second.pair, "before", 3)


@pytest.mark.parametrize("packing", [None, "zip"])
def test_files_that_are_not_mined_are_named_with_the_reason(run, tmp_path, packing):
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    for name, text in {"a.mrg": tree_with("until"), "README": "Trees.", "news.csv": "text\nIt fell."}.items():
        (corpus / name).write_text(text)
    source = shutil.make_archive(corpus, packing, corpus) if packing else corpus
    result = run("markers", "mine", source, "--out", tmp_path / "pairs", "--jobs", 1)
    readme, table = sorted(line for line in result.err.splitlines() if "passed over" in line)
    assert readme.startswith("README: passed over, as its name")
    assert table.startswith("news.csv: passed over, as it is not trees")
    assert (result.code, "until 1" in result.out) == (0, True)


def test_an_interrupted_run_resumes_without_redoing_its_shards(bllip, tmp_path):
    def interrupt(summary):
        if summary.shards == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        mine([bllip], tmp_path / "a", jobs=1, shard_characters=2000, report=interrupt)
    with pytest.raises(InputError, match="unfinished"):
        read_mined(tmp_path / "a")
    resumed, examples = mined([bllip], tmp_path / "a", shard_characters=2000)
    whole, expected = mined([bllip], tmp_path / "b", shard_characters=2000)
    assert (resumed.resumed, resumed.counts, examples) == (2, whole.counts, expected)


def test_a_folder_mined_from_other_files_is_not_mixed_into(bllip, tmp_path):
    mine([bllip / "1987"], tmp_path, jobs=1)
    with pytest.raises(TlinkerError, match="other files"):
        mine([bllip / "1988"], tmp_path, jobs=1)


def test_a_truncated_archive_is_reported(bllip, tmp_path):
    archive = tmp_path / shutil.make_archive(tmp_path / "bllip", "gztar", bllip)
    archive.write_bytes(archive.read_bytes()[:-200])
    problems = mine([archive], tmp_path / "pairs", jobs=1).problems
    assert "bllip.tar.gz: the archive cannot be read" in problems[-1]


@pytest.mark.slow
def test_two_cores_and_a_dask_cluster_give_what_one_core_gives(bllip, tmp_path):
    from distributed import LocalCluster

    _, expected = mined([bllip], tmp_path / "one", shard_characters=2000)
    assert mined([bllip], tmp_path / "two", shard_characters=2000, jobs=2)[1] == expected
    with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        assert (
            mined([bllip], tmp_path / "dask", shard_characters=2000, cluster=cluster.scheduler_address)[1]
            == expected
        )
