import pytest

from rerank.errors import RerankError
from rerank.formats import read_topics
from rerank.formats.limits import MAX_QUERY

FORMS = {
    "t.txt": "1\tred café\n2\tR&D: tax\n",
    "headed.tsv": "Query ID\tQuery\n1\tred café\n2\tR&D: tax\n",
    "bare.csv": "1,red café\n2,R&D: tax\n",
    "excel.csv": "sep=;\nTopic;Title;Notes\n1;red café;\n2;R&D: tax;ask Bo\n",
    "pyserini.jsonl": '{"id": 1, "title": "red café"}\n{"id": 2, "title": "R&D: tax"}\n',
    "beir.jsonl": '{"_id": "1", "text": "red café"}\n{"_id": "2", "text": "R&D: tax"}\n',
    "million.txt": "1:red café\n2:R&D: tax\n",
    "priority.txt": "1:4:red café\n2:1:R&D: tax\n",
    "trec.txt": "<top>\n<num> Number: 001\n<title> Topic: red\ncafé\n</top>\n"
    "<top><num>2<title>R&D: tax</top>",
    "web.xml": '<w><topic number="1"><query>red <b>caf&#233;</b></query></topic>\n<!-- <topic number="9"> -->'
    "<topic type='x' number='2'><query><![CDATA[R&D: tax]]></query></topic></w>",
    "cacm.txt": "<DOC>\n<DOCNO> 1 </DOCNO>\nred café\n</DOC>\n<DOC><DOCNO>2</DOCNO>R&D: tax</DOC>",
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_however_saved(saved, name):
    assert read_topics(saved(name, FORMS[name])) == {"1": "red café", "2": "R&D: tax"}


def test_odd_queries_and_ids_are_kept(file):
    topics = {
        "q1": "title",
        "007": "",
        "NA": '"exact phrase"',
        "1e5": " ".join(f"term{n}" for n in range(2000)),
    }
    assert read_topics(file("t.tsv", "".join(f"{key}\t{query}\n" for key, query in topics.items()))) == topics


def test_choice_of_field(file):
    path = file("t", "<top><num>1<title>a\n<desc> Description:\nb\n<narr> Narrative\nc</top>")
    fields = [None, "desc", "description", "title+narrative"]
    assert [read_topics(path, field=field)["1"] for field in fields] == ["a", "b", "b", "a c"]
    with pytest.raises(RerankError, match=r"no 'question' field \(it has 'num', 'title', 'desc', 'narr'\)"):
        read_topics(path, field="question")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1\ta\n1\tb\n", "line 2: the id '1' is used twice"),
        ("q 1\ta\n", "line 1: the id 'q 1' has white space"),
        ("1 red brick\n", "line 1: expected an id, a tab"),
        ("1\ta\tnote\n2\tb\tnote\n", "more than two columns"),
        ("1:a\nstray\n", "line 2: expected id:query"),
        ("<top><num>1<title>a", "never closed"),
        ("\n", "holds no topics"),
        pytest.param("1\t" + "a" * (MAX_QUERY + 1), "line 1: the query is longer", id="long"),
    ],
)
def test_refusals(file, content, message):
    with pytest.raises(RerankError, match=message):
        read_topics(file("t.txt", content))


@pytest.mark.parametrize(
    ("name", "count", "key", "start"),
    [
        ("topics/cran.qry.xml", 225, "1", "what similarity laws"),
        ("topics/topics.adhoc.51-100.txt", 50, "51", "Airbus"),
        ("topics/topics.adhoc.401-450.txt", 50, "401", "foreign minorities"),
        ("topics/topics.beir-v1.0.0-nfcorpus.test.tsv.gz", 323, "PLAIN-33", "What’s Driving"),
        ("topics/topics.cacm.txt", 64, "1", "What articles"),
        ("topics/topics.core18.txt", 50, "321", "Women in"),
        ("topics/topics.covid-round1.xml", 30, "1", "coronavirus origin"),
        ("topics/topics.dl19-passage.txt", 43, "156493", "do goldfish"),
        ("topics/topics.dl20.txt", 200, "1030303", "who is"),
        ("topics/topics.microblog2011.txt", 50, "1", "BBC World"),
        ("topics/topics.rag25.test.jsonl", 105, "464", "I want"),
        ("topics/topics.robust04.txt", 250, "651", "U.S. ethnic"),
        ("topics/topics.terabyte04.701-750.txt", 50, "702", "Pearl"),
        ("topics/topics.web.51-100.txt", 50, "51", "horse"),
        ("topics/topics.web.201-250.txt", 50, "201", "raspberry"),
        ("topics/vaswani.query-text.trec", 93, "1", "MEASUREMENT"),
        ("clef-ehealth-2015/clef2015.test.queries-EN.txt", 66, "clef2015.test.4", "itchy"),
        ("clef-ehealth-2016/queries2016.xml", 300, "101001", "inguinal"),
    ],
)
def test_real_topics(data, name, count, key, start):
    topics = read_topics(data / "formats" / name)
    assert len(topics) == count
    assert topics[key].startswith(start)
    assert all(query and "</" not in query for query in topics.values())


@pytest.mark.parametrize("name", ["adhoc.51-100", "robust04", "core18", "terabyte04.701-750", "web.201-250"])
def test_real_descriptions_lose_their_caption(data, name):
    for query in read_topics(data / f"formats/topics/topics.{name}.txt", field="description").values():
        assert query
        assert not query.startswith("Description")


@pytest.mark.parametrize(
    ("span", "count", "key", "query"),
    [
        ("1-10000", 10_000, "4", "stockley"),
        ("10001-20000", 10_000, "19257", "good moral character"),
        ("20001-60000", 40_000, "22600", "copper penny"),
    ],
)
def test_real_million_query_topics(data, span, count, key, query):
    path = data / f"formats/topics/topics.mq.{span}.txt"
    with pytest.raises(RerankError, match=r"line \d+: not utf-8"):
        read_topics(path)
    topics = read_topics(path, encoding="latin-1")
    assert (len(topics), topics[key]) == (count, query)
