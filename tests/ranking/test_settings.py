import json

import pytest

from rerank import Reranker, RerankError


def saved(folder, settings, **more):
    path = folder / "settings.json"
    path.write_text(json.dumps({"format": 1, "settings": settings} | more))
    return path


def test_a_runs_record_makes_the_run_again_and_flags_override_it(cli, sample, sample_index, tmp_path):
    search = ["search", "--index", sample_index, "--topics", sample / "topics.tsv"]
    flags = ["--relevance", "first-stage", "--concreteness", 2, "--adaptive", 1, "--depth", 7]
    cli(*search, *flags, "--output", tmp_path / "run")
    again = [*search, "--settings", tmp_path / "run.meta.json"]
    assert cli(*again).stdout == (tmp_path / "run").read_text() != cli(*search).stdout
    assert cli(*again, "--concreteness", 0).stdout == cli(*search, *flags, "--concreteness", 0).stdout


def test_what_a_file_leaves_out_takes_the_default(tmp_path):
    path = saved(tmp_path, {"readability": 2})
    path.write_text(path.read_text(), encoding="utf-8-sig")
    assert Reranker.load(path, depth=5).settings == Reranker(readability=2, depth=5).settings


def test_settings_for_other_models_bring_a_warning(tmp_path, caplog):
    Reranker.load(saved(tmp_path, {}, models={"relevance": Reranker().models.fingerprint("relevance")}))
    assert not caplog.text
    Reranker.load(saved(tmp_path, {}, models={"relevance": "0123"}))
    assert "other models (relevance)" in caplog.text


def test_a_run_never_replaces_its_settings(cli, sample_index, tmp_path):
    path = saved(tmp_path, {})
    result = cli("search", "--index", sample_index, "x", "--settings", path, "--output", path, exit_code=1)
    assert "is the input" in result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": 1,\n"settings": }', "line 2: is not JSON"),
        ("[1]", "lacks"),
        ('{"format": 2, "settings": {}}', "upgrade"),
        ('{"format": 1, "settings": {"concretness": 1}}', "no setting is called 'concretness'"),
        ('{"format": 1, "settings": {"readability": "1"}}', "give a number"),
        ('{"format": 1, "settings": {"depth": true}}', "give a whole number"),
        ('{"format": 1, "settings": {"concreteness": NaN}}', "weight of concreteness"),
        ('{"format": 1, "settings": {"relevance": "magic"}}', "one of"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, text, message):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(RerankError, match=f"bad.json.*{message}"):
        Reranker.load(tmp_path / "bad.json")
