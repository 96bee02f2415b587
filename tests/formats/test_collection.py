import gzip
import json

import pytest

from rerank.errors import RerankError
from rerank.formats import Document, read_collection, write_records
from rerank.formats.limits import MAX_DOCUMENT, MAX_NESTING

DOCUMENTS = [Document("007", 'A "red" café, wet.'), Document("NA", "Second")]
FORMS = {
    "pyserini.txt": '{"id": "007", "contents": "A \\"red\\" café, wet."}\n'
    '{"id": "NA", "contents": "Second"}\n',
    "beir.jsonl": '{"_id": "007", "title": "", "text": "A \\"red\\" caf\\u00e9, wet."}\n'
    '{"_id": "NA", "text": "Second"}\n',
    "array.json": json.dumps([{"id": d.id, "contents": d.text} for d in DOCUMENTS], indent=1),
    "indented.json": "\n".join(json.dumps({"id": d.id, "contents": d.text}, indent=1) for d in DOCUMENTS),
    "marco.tsv": '007\tA "red" café, wet.\nNA\tSecond\n',
    "marco.txt": '007\tA "red" café, wet.\nNA\tSecond\n',
    "pandas.tsv": '\tdocno\ttext\n0\t007\t"A ""red"" café, wet."\n1\tNA\tSecond\n',
    "r.tsv": '"id"\t"text"\n"007"\t"A ""red"" café, wet."\n"NA"\t"Second"\n',
    "bare.csv": '007,"A ""red"" café, wet."\nNA,Second\n',
    "excel.csv": 'Our texts;;\n;;\nText;Doc ID;\n"A ""red"" café, wet.";007;\n;;\nSecond;NA;\n',
    "trec.1": '<DOC>\n<DOCNO> 007 </DOCNO>\n<TEXT>\nA "red" caf&eacute;, wet.\n</TEXT>\n</DOC>\n'
    '<!-- <DOC><DOCNO>old</DOCNO></DOC> -->\n<doc id="NA">Second</doc>\n',
}
PAGE = "<html><title>Bricks &amp; clay</title><nav>Home</nav><p>One.</p><p>Two.</p></html>"


def read(*arguments, **options):
    return list(read_collection(*arguments, **options))


@pytest.mark.parametrize("name", FORMS)
def test_every_form_however_saved(saved, name):
    assert read(saved(name, FORMS[name])) == DOCUMENTS


def test_parquet(tmp_path, file):
    pytest.importorskip("pyarrow")
    write_records(tmp_path / "c.parquet", [document._asdict() for document in DOCUMENTS])
    assert read(tmp_path / "c.parquet") == DOCUMENTS
    with pytest.raises(RerankError, match="cannot be read as Parquet"):
        read(file("cut.parquet", (tmp_path / "c.parquet").read_bytes()[:-9]))


def test_contents_put_the_title_on_its_own_line():
    assert Document("d", "Body", "Title").contents == "Title\nBody"
    assert Document("d", "Body").contents == "Body"


def test_ids_stay_text(file):
    ids = ["007", "NA", "null", "1e5"]
    assert [d.id for d in read(file("c.tsv", "".join(f"{i}\tbrick\n" for i in ids)))] == ids
    assert [d.id for d in read(file("c.jsonl", '{"id":7,"text":""}\n{"id":8.0,"text":""}'))] == ["7", "8"]


def test_named_fields(file):
    for path in file("c.csv", "pmid,head,summary\n1,H,S\n"), file("c", '{"pmid":1,"Head":"H","summary":"S"}'):
        assert read(path, id_field="pmid", text_field="summary", title_field="head") == [("1", "S", "H")]
        with pytest.raises(RerankError, match="--id-field"):
            read(path, text_field="summary")
        with pytest.raises(RerankError, match="--title-field"):
            read(path, id_field="pmid", text_field="summary", title_field="typo")


def test_a_lone_quote_in_tsv_swallows_nothing(file):
    texts = ['"Open', "plain", 'close"', '"A whole quotation."', '5" nail', "a\ttab", '"', ""]
    path = file("c.tsv", "".join(f"d{n}\t{text}\n" for n, text in enumerate(texts)))
    assert [document.text for document in read(path)] == texts


def test_a_spreadsheets_cell_of_several_lines(file):
    path = file("c.tsv", 'id\ttext\ttitle\nd1\t"One.\n\nTwo."\tT\nd2\tThree\tU\n')
    assert read(path) == [("d1", "One.\n\nTwo.", "T"), ("d2", "Three", "U")]


def test_empty_documents_keep_their_place(file):
    path = file("c.jsonl", '{"id":"a","text":""}\n{"id":"b","text":null}\n{"id":"c","text":NaN}\n')
    assert read(path) == [Document("a", ""), Document("b", ""), Document("c", "")]


def test_half_an_emoji_is_replaced(file):
    path = file("c.jsonl", r'{"id":"a","title":"\udc00","text":"\ud83d \ud83d\ude00"}')
    assert read(path) == [("a", "\ufffd 😀", "\ufffd")]


GOOD = '{"id": "a", "text": "x"}\n'


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("c.jsonl", GOOD + '{"id": "b", "te\n' + GOOD, "line 2: broken JSON"),
        ("c.jsonl", "// exported\n" + GOOD, "line 1: broken JSON"),
        ("c.jsonl", GOOD + GOOD.strip() * 2, "line 2: text follows"),
        ("c.jsonl", GOOD + "[1]\n", "line 2: expected a JSON object"),
        ("c.jsonl", GOOD + '{"text": "x"}', "line 2: no 'id' field"),
        ("c.jsonl", GOOD + '{"id": null, "text": "x"}', "line 2: the id is missing"),
        ("c.jsonl", GOOD + '{"id": "b"}', "line 2: no 'contents' field.*--text-field"),
        ("c.jsonl", GOOD + "\n" + GOOD, "line 3: the id 'a' is used twice"),
        ("c.jsonl", '{"id": "a b", "text": "x"}', "line 1: the id 'a b' has white space"),
        ("c.jsonl", '{"id": 1.10, "text": "x"}', "put it in quotes"),
        ("c.jsonl", '{"id": 123456789012345678901234, "text": "x"}', "put it in quotes"),
        ("c.jsonl", '{"id": "a", "text": {"en": "x"}}', "line 1: expected text"),
        pytest.param("c.jsonl", '{"x":' + "[" * MAX_NESTING + "]" * MAX_NESTING + "}", "nested", id="deep"),
        pytest.param("c.jsonl", '{"x":' * 200_000, "nested", id="deeper"),
        ("c.json", f"[\n{GOOD},\n{{oops}}]", "line 4: broken JSON"),
        ("c.json", f"[\n{GOOD}", "never closed"),
        ("c.tsv", "d1\tone\nstray\n", "line 2: expected an id, a tab"),
        ("c.tsv", "pmid\tsummary\n1\ta\n2\tb\n3\tc\n", "may be a header or data"),
        ("c.csv", "id,text\nd1,red, wet\n", "line 2: 3 cells under a header of 2"),
        ("c.csv", 'id,text\nd1,"open\nd2,two\n', "line 2: a quoted cell is broken"),
        ("c.csv", "id,text,Text\nd1,a,b\n", "two columns are named 'text'"),
        ("c.trec", "<DOC><DOCNO>1</DOCNO>\n<DOC><DOCNO>2</DOCNO></DOC>", "line 1: <DOC> is never closed"),
        ("c.trec", "<DOC><DOCNO>1</DOCNO></DOC>\n<DOCNO>2</DOCNO></DOC>", "line 2: </DOC> closes nothing"),
        ("c.txt", "", "holds no documents"),
    ],
)
def test_refusals(file, name, content, message):
    with pytest.raises(RerankError, match=message):
        read(file(name, content))


def test_document_size(file):
    text = "brick " * 1_700_000
    assert read(file("c.csv", f"id,text\nd,{text}\n"))[0].text == text
    with pytest.raises(RerankError, match="line 1: the document is longer"):
        read(file("c.jsonl", json.dumps({"id": "d", "text": "x" * (MAX_DOCUMENT + 1)})))


def test_a_folder_of_texts_and_pages(file, tmp_path, caplog):
    file("My trip.txt", "We\twalked.\n")
    file("sub/b.md.gz", gzip.compress(b"Packed."))
    file("same.txt", "")
    file("same.html", PAGE)
    file("topics/1984", "A number for a name.")
    file("photo.jpg", b"\xff\xd8\xff")
    file("report.docx", b"PK\x03\x04")
    file(".git/config", "hidden")
    (tmp_path / "sub/loop").symlink_to(tmp_path)
    assert read(tmp_path) == [
        ("My_trip", "We\twalked.", ""),
        ("same.html", "One.\n\nTwo.", "Bricks & clay"),
        ("same.txt", "", ""),
        ("sub/b", "Packed.", ""),
        ("topics/1984", "A number for a name.", ""),
    ]
    assert "skipped 4" in caplog.text
    assert "'photo.jpg'" in caplog.text


def test_a_folder_of_shards_leaves_out_its_queries(file, tmp_path, caplog):
    file("docs00.json", GOOD)
    file("docs01.json", GOOD.replace('"a"', '"b"'))
    file("queries.jsonl", GOOD.replace('"a"', '"q"'))
    file("qrels/test.tsv", "q\ta\t1\n")
    file("README.md", "About")
    assert [document.id for document in read(tmp_path)] == ["a", "b"]
    assert "skipped 3" in caplog.text
    file("docs02.json", GOOD)
    with pytest.raises(RerankError, match=r"docs02\.json, line 1: the id 'a' is used twice"):
        read(tmp_path)


def test_one_file_is_one_document(file, caplog):
    assert read(file("page.html", PAGE)) == [("page", "One.\n\nTwo.", "Bricks & clay")]
    assert read(file("a note.txt", "Title, text and more.\n")) == [("a_note", "Title, text and more.", "")]
    assert "a note.txt: read as one document" in caplog.text


def test_html_in_a_field(file):
    path = file("c.jsonl", json.dumps({"id": "d", "contents": PAGE}))
    assert read(path)[0].text == PAGE
    assert read(path, html=True) == [("d", "One.\n\nTwo.", "Bricks & clay")]


def test_trec_keeps_the_elements_that_anserini_indexes(file):
    body = "<FILEID>x</FILEID><HEADLINE><P>Big</P></HEADLINE><TEXT><P>a < b & c</P><P>?a&copy=2</P></TEXT>"
    [document] = read(file("c", f"<DOC><DOCNO>1</DOCNO>{body}</DOC>"))
    assert document.title == "Big"
    assert [part for part in document.text.split("\n\n") if part] == ["a < b & c", "?a&copy=2"]


@pytest.mark.parametrize(
    ("name", "count", "first_id", "start"),
    [
        ("vaswani.doc-text.trec", 11_429, "1", "compact memories"),
        ("cran.all.1400.xml", 1_400, "1", "experimental investigation"),
        ("shakespeare-merchant.trec.1", 14, "SHK-MOV-0-0", "THE MERCHANT OF VENICE\nDRAMATIS"),
        ("shakespeare-merchant.trec.2", 8, "SHK-MOV-III-I", "ACT III"),
        ("anserini-trec.segment1.txt", 2, "AP-0001", "This is head"),
    ],
)
def test_real_trec_files(data, name, count, first_id, start):
    documents = read(data / "formats/docs" / name)
    assert (len(documents), documents[0].id) == (count, first_id)
    assert documents[0].contents.startswith(start)
    assert not any("NOT be included" in d.contents or "</" in d.contents for d in documents)


def test_real_trecweb_file_and_its_broken_document(data):
    documents = read_collection(data / "formats/docs/anserini-trecweb.segment1.txt")
    assert next(documents) == ("WEB-0001", "Wh at ever here will be parsed\n\nasdf", "")
    with pytest.raises(RerankError, match="line 10: the document has no <DOCNO>"):
        next(documents)
