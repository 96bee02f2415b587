import pytest

from rerank.errors import RerankError
from rerank.formats import Judgment, read_judgments, read_qrels

FORMS = {
    "trec.txt": "# a comment\nq1 0 007 2\nq1\tQ0\tNA\t-2\nq1 0 007 2\n",
    "beir.tsv": "query-id\tcorpus-id\tscore\nq1\t007\t2\nq1\tNA\t-2\n",
    "spaces.tsv": "query-id corpus-id score\nq1 007 2\nq1 NA -2\n",
    "three.tsv": "q1\t007\t2\nq1\tNA\t-2\n",
    "bare.csv": "q1;007;2,0\nq1;NA;-2\n",
    "excel.csv": "Round 1, March;;;\nDocNo;Topic;Relevance;Rank\n"
    "007;q1;2,0;1\nNA;q1;−2;2\nlater;q1;;3\n;;;\n",
    "log.jsonl": '{"qid":"q1","doc":"x"}\n{"qid":"q1","doc":"007","label":2}\n'
    '{"qid":"q1","doc":"NA","label":"-2"}\n',
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_however_saved(saved, name):
    assert read_qrels(saved(name, FORMS[name])) == {"q1": {"007": 2, "NA": -2}}


@pytest.mark.parametrize("content", ["\nd1 3,667\n", "id,stars\nd1,3.667\n", "Doc;Concreteness\nd1;3,667\n"])
def test_labels_by_document_alone(file, content):
    assert read_judgments(file("labels.csv", content)) == [Judgment(None, "d1", 3.667, None, 2)]


def test_judges_may_disagree_but_qrels_may_not(file):
    path = file("j.csv", "qid,query,doc,label,annotator\n1,red brick,d,3,Ann Lee\n1,red brick,d,4,Bo\n")
    assert read_judgments(path) == [("1", "d", 3, "Ann Lee", 2), ("1", "d", 4, "Bo", 3)]
    with pytest.raises(RerankError, match=r"line 3: .* has 4 here and 3 on line 2"):
        read_qrels(path)


def test_column_picks_among_several(file):
    path = file("j.csv", "query,doc,Concreteness,Comprehensibility\nq,a,4,\nq,b,NA,2\n")
    assert [j[1:3] for j in read_judgments(path, column="concreteness")] == [("a", 4)]
    assert [j[1:3] for j in read_judgments(path, column="comprehensibility")] == [("b", 2)]
    with pytest.raises(RerankError, match="any of 'Concreteness', 'Comprehensibility'"):
        read_judgments(path)
    with pytest.raises(RerankError, match="no 'relevance' field"):
        read_qrels(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("q 0 a 1\nq 0 b 1\nq 0 a 0\n", "line 3: 'a' under query 'q' has 0 here and 1 on line 1"),
        ("q 0 a 1\nq 0 7\n", "line 2: expected `query 0 doc label`, found 3"),
        ("q Q0 a 1 2.5 run\n", "line 1: expected `query 0 doc label`, found 6"),
        ("q 0 a high\n", "line 1: 'high' is not a number"),
        ("q 0 a 1.5\n", "line 1: the grade 1.5"),
        ("a 1\n", "needs a query"),
        ("query,doc,label\nq,a,3,5\n", "line 2: 4 cells under a header of 3"),
        ("doc,label,query\na,1,q\nb,1\n", "line 3: the id is missing"),
        ("query,doc,label\n", "holds no judgments"),
    ],
)
def test_refusals(file, content, message):
    with pytest.raises(RerankError, match=message):
        read_qrels(file("qrels", content))


@pytest.mark.parametrize(
    ("name", "count", "lowest", "highest"),
    [
        ("qrels/antique-test.qrel", 6_589, 1, 4),
        ("qrels/qrels.web.51-100.txt", 25_329, -2, 3),
        ("qrels/qrels.web.201-250.txt", 14_474, -2, 4),
        ("trec_eval-10/qrels.test.with-comments", 3_681, 0, 1),
        ("clef-ehealth-2015/qread.eng.clef2015.qtest.graded.txt", 8_713, 0, 3),
        ("clef-ehealth-2016/task2.qunder", 25_000, 0, 100),
    ],
)
def test_real_qrels(data, name, count, lowest, highest):
    grades = [grade for docs in read_qrels(data / "formats" / name).values() for grade in docs.values()]
    assert (len(grades), min(grades), max(grades)) == (count, lowest, highest)
