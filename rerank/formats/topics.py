"""Topics: the queries of an experiment, by id."""

import re

from rerank.formats import sgml
from rerank.formats.datasets import dataset_records, is_dataset
from rerank.formats.fields import QUERY_IDS, QUERY_TEXTS, Record, as_id, as_text, find_field, need_field
from rerank.formats.limits import MAX_QUERY
from rerank.formats.records import Records, is_json, is_parquet, json_records, parquet_records
from rerank.formats.tables import bare_records, find_header, headed_records
from rerank.formats.textfile import Source, TextFile, error_at, shown

IDS = (*QUERY_IDS, "id", "num", "number", "docno", "topic", "no")
SYNONYMS = [("title", "query"), ("description", "desc"), ("narrative", "narr"), ("summary", "smry")]

TOPIC_TAGS = ("top", "topic", "doc", "query")
FIELD_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*+)[^<>]*>")
INLINE_TAG = re.compile(r"</?(?:b|i|u|em|strong|sub|sup|br|p)/?>", re.IGNORECASE)
CAPTION = re.compile(r"\s*(?:(?:Topic|Description|Narrative|Summary)[ \t]*:|(?:Description|Narrative) *\n)")
# NIST pads some topic numbers (051, MB001) that its qrels do not.
TREC_NUMBER = re.compile(r"\s*Number:\s*(?:(?:MB)?(?=\d++\s*+$)0*(?=\d))?", re.IGNORECASE)
MILLION_QUERY = re.compile(r"\d+:")
PRIORITY = re.compile(r"\d+:[1-4]:")


def read_topics(source: Source, *, encoding: str = "utf-8", field: str | None = None) -> dict[str, str]:
    """Queries by id, in file order. `field` picks their text: one name, or several as in `title+desc`."""
    wanted = [_synonyms(name.strip()) for name in re.split("[+,]", field)] if field else [QUERY_TEXTS]
    topics: dict[str, str] = {}
    for line, record in _records(source, encoding, field):
        query_id = as_id(record[need_field(record, IDS, source, line)], source, line)
        keys = [
            need_field(record, names, source, line, "add it, or choose another with --topic-field")
            for names in wanted
        ]
        query = " ".join(as_text(record[key], source, line) for key in keys)
        if len(query) > MAX_QUERY:
            raise error_at(source, line, f"the query is longer than {MAX_QUERY:,} characters: shorten it")
        if query_id in topics:
            raise error_at(source, line, f"the id {shown(query_id)} is used twice: give each topic its own")
        topics[query_id] = " ".join(query.split())
    if not topics:
        raise error_at(source, None, "holds no topics: write an id, a tab and a query on each line")
    return topics


def _synonyms(name: str) -> tuple[str, ...]:
    return (name, *next((group for group in SYNONYMS if name.lower() in group), ()))


def _records(source: Source, encoding: str, field: str | None) -> Records:
    if is_dataset(source):
        return dataset_records(source, "queries")
    if is_parquet(source):
        return parquet_records(source)
    file = TextFile(source, encoding)
    first = file.head.partition("\n")[0]
    if is_json(file):
        return json_records(file)
    if first.startswith("<") and (tag := _topic_tag(file)):
        return (
            (line, _fields(attributes, content)) for line, attributes, content in sgml.elements(file, tag)
        )
    if MILLION_QUERY.match(first) and "\t" not in first and file.suffix != ".csv":
        return _million_query(file)
    if header := find_header(file, [field, *IDS]):
        return headed_records(file, header)
    return bare_records(file, "query")


def _topic_tag(file: TextFile) -> str | None:
    return next((tag for tag in TOPIC_TAGS if re.search(rf"<{tag}[\s>]", file.head, re.IGNORECASE)), None)


def _fields(attributes: str, content: str) -> Record:
    """A field runs from its tag to the next tag, since most TREC topics never close theirs."""
    content = sgml.MARKUP.sub(_without_comments, INLINE_TAG.sub(" ", content))
    loose, *pieces = FIELD_TAG.split(content)
    fields: Record = {}
    for closing, name, text in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        if closing:
            loose += text
        else:
            caption = CAPTION.match(text)
            fields.setdefault(name.lower(), sgml.unescape(text[caption.end() :] if caption else text))
    if number := sgml.attribute(attributes, "number", "id", "num"):
        fields["qid"] = number
    if "num" in fields and (padding := TREC_NUMBER.match(fields["num"])):
        fields["num"] = fields["num"][padding.end() :]
    if loose.strip() and not find_field(tuple(fields), QUERY_TEXTS):  # CACM's text has no tag
        fields["query"] = sgml.unescape(loose)
    return fields


def _without_comments(markup: re.Match[str]) -> str:
    if markup[1] is not None:
        return markup[1].replace("&", "&amp;").replace("<", "&lt;")
    return " " if markup[0].startswith("<!") else markup[0]


def _million_query(file: TextFile) -> Records:
    """`id:query`, or `id:priority:query` if the first lines all have that form."""
    sample = map(str.strip, file.first_lines())
    form, start = (
        ("id:priority:query", PRIORITY) if all(map(PRIORITY.match, sample)) else ("id:query", MILLION_QUERY)
    )
    for number, line in file.lines():
        if line := line.strip():
            if not (match := start.match(line)):
                raise file.error(number, f"expected {form}, found {shown(line)}")
            yield number, {"id": line.partition(":")[0], "query": line[match.end() :]}
