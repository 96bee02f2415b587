"""The documents in one file, whatever its format."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rerank.formats import sgml
from rerank.formats.fields import DOC_IDS, DOC_TEXTS, as_id, as_text, find_field, need_field
from rerank.formats.limits import MAX_DOCUMENT
from rerank.formats.records import Records, is_json, json_records
from rerank.formats.tables import bare_records, find_header, headed_records
from rerank.formats.textfile import Source, TextFile
from rerank.text.html import main_text, page_title

TABLE_SUFFIXES = (".tsv", ".tab", ".csv")
HTML_SUFFIXES = (".html", ".htm", ".xhtml")
HTML_START = re.compile(r"<(!doctype\s+html|html)[\s>]", re.IGNORECASE)
TREC_START = re.compile(r"(?>(?:<!--.*?-->|<[^<>]*>)\s*){0,8}?<doc[\s>]", re.IGNORECASE | re.DOTALL)

DOCNO = sgml.element_pattern("docno")
DOCHDR_END = re.compile(r"</dochdr>", re.IGNORECASE)
TITLE = sgml.element_pattern("title", "headline", "head", "hl", "ttl")
TEXT = sgml.element_pattern("text")
# The elements that Anserini indexes.
CONTENT = sgml.element_pattern(
    "text", "title", "headline", "head", "hl", "ttl", "dd", "date", "lp", "leadpara"
)


class Document(NamedTuple):
    id: str
    text: str
    title: str = ""

    @property
    def contents(self) -> str:
        """What is indexed."""
        return f"{self.title}\n{self.text}" if self.title else self.text


class Options(NamedTuple):
    """How to read a collection: the keywords of `read_collection`."""

    encoding: str
    id_field: str | None
    text_field: str | None
    title_field: str | None
    html: bool


type Documents = Iterator[tuple[int, Document]]


def collection_documents(file: TextFile, options: Options) -> Documents | None:
    """The numbered documents of a file that says, by content or suffix, that it holds many."""
    if is_json(file):
        return record_documents(file.path, json_records(file), options)
    if TREC_START.match(file.head[:4096]):
        return _trec_documents(file, options)
    return table_documents(file, options) if file.suffix in TABLE_SUFFIXES else None


def table_documents(file: TextFile, options: Options) -> Documents:
    named = (options.id_field, options.text_field, options.title_field)
    header = find_header(file, named, required=any(named))
    records = headed_records(file, header) if header else bare_records(file, "text", join=True)
    return record_documents(file.path, records, options)


def is_html(file: TextFile) -> bool:
    return file.suffix in HTML_SUFFIXES or bool(HTML_START.match(file.head))


def whole_file(file: TextFile, doc_id: str, options: Options) -> Document:
    text = file.read(MAX_DOCUMENT, "split it, or save it as JSON Lines if it holds many documents")
    return _page(doc_id, text) if options.html or is_html(file) else Document(doc_id, text.strip())


def record_documents(source: Source, records: Records, options: Options) -> Documents:
    ids = options.id_field or ("id", *DOC_IDS)
    texts = options.text_field or DOC_TEXTS

    @lru_cache(maxsize=64)
    def layout(keys: tuple[str, ...]) -> tuple[str, str, str | None]:
        shape = dict.fromkeys(keys)
        id_key = need_field(shape, ids, source, line, "add it, or name the id's field with --id-field")
        text_key = need_field(
            shape, texts, source, line, "add it, or name the text's field with --text-field"
        )
        title_key = find_field(keys, options.title_field or "title")
        if options.title_field and not layout.cache_info().currsize:  # later records may go without
            need_field(shape, options.title_field, source, line, "check --title-field")
        return id_key, text_key, None if title_key == text_key else title_key

    for line, record in records:
        id_key, text_key, title_key = layout(tuple(record))
        doc_id, text = record[id_key], record[text_key]
        title = as_text(record[title_key], source, line).strip() if title_key else ""
        if type(text) is not str:
            text = as_text(text, source, line)
        doc_id = as_id(doc_id, source, line)
        yield line, _page(doc_id, text, title) if options.html else Document(doc_id, text, title)


def _page(doc_id: str, html: str, title: str = "") -> Document:
    if len(html) > MAX_DOCUMENT:  # left whole, to be refused before any work is spent on it
        return Document(doc_id, html)
    return Document(doc_id, main_text(html), title or page_title(html))


def _trec_documents(file: TextFile, options: Options) -> Documents:
    for line, attributes, content in sgml.elements(file, "DOC"):
        if docno := DOCNO.search(content):
            name, content = docno["content"], content[: docno.start()] + content[docno.end() :]
        elif (name := sgml.attribute(attributes, "id", "docno")) is None:
            raise file.error(line, "the document has no <DOCNO>: give it one")
        doc_id = as_id(name, file.path, line)
        if headers := DOCHDR_END.search(content):
            yield line, _page(doc_id, content[headers.end() :])
        elif options.html:
            yield line, _page(doc_id, content)
        else:
            yield line, _trec_document(doc_id, content, options)


def _trec_document(doc_id: str, content: str, options: Options) -> Document:
    title = ""
    titles = sgml.element_pattern(re.escape(options.title_field)) if options.title_field else TITLE
    if heading := titles.search(content):
        title = " ".join(sgml.strip_markup(heading["content"]).split())
        content = content[: heading.start()] + content[heading.end() :]
    if options.text_field or TEXT.search(content):
        wanted = sgml.element_pattern(re.escape(options.text_field)) if options.text_field else CONTENT
        content = "\n\n".join(match["content"].strip() for match in wanted.finditer(content))
    return Document(doc_id, sgml.strip_markup(content), title)
