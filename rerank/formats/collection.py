"""A collection: a file, a folder of files, or an ir_datasets id."""

import os
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from rerank.formats.datasets import dataset_records, is_dataset
from rerank.formats.documents import (
    HTML_SUFFIXES,
    Document,
    Documents,
    Options,
    collection_documents,
    is_html,
    record_documents,
    table_documents,
    whole_file,
)
from rerank.formats.fields import DOC_IDS, as_id, find_field, listed
from rerank.formats.limits import MAX_DOCUMENT
from rerank.formats.records import is_parquet, parquet_records, without_surrogates
from rerank.formats.tables import find_header
from rerank.formats.textfile import NotTextError, Source, TextFile, error_at, log, shown, suffix_of

DOCUMENT_SUFFIXES = ("", ".txt", ".text", ".md", ".markdown", ".rst", *HTML_SUFFIXES)
# What lies beside a collection's files in a download, such as BEIR's queries.jsonl and qrels/.
COMPANIONS = {"readme", "license", "licence", "queries", "topics", "qrels", "run", "runs"}

type Parts = Iterator[tuple[Source, Documents]]


def read_collection(
    source: Source,
    *,
    encoding: str = "utf-8",
    id_field: str | None = None,
    text_field: str | None = None,
    title_field: str | None = None,
    html: bool = False,
) -> Iterator[Document]:
    """Stream a collection's documents, empty ones too. `html` reduces each text to its main content."""
    options = Options(encoding, id_field, text_field, title_field, html)
    seen: set[str] = set()
    for path, documents in _parts(source, options):
        for line, document in documents:
            doc_id, text, title = document
            if doc_id in seen:
                raise error_at(
                    path, line, f"the id {shown(doc_id)} is used twice: give each document its own"
                )
            if len(text) + len(title) > MAX_DOCUMENT:
                raise error_at(
                    path, line, f"the document is longer than {MAX_DOCUMENT:,} characters: split it"
                )
            seen.add(doc_id)
            yield document
    if not seen:
        raise error_at(
            source, None, "holds no documents: name a JSONL, TSV, CSV or TREC file, or a folder of texts"
        )


def _parts(source: Source, options: Options) -> Parts:
    if is_dataset(source):
        yield source, record_documents(source, dataset_records(source, "docs"), options)
    elif os.path.isdir(source):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        yield from _folder(Path(source), options)
    elif is_parquet(source):
        yield source, record_documents(source, parquet_records(source), options)
    else:
        file = TextFile(source, options.encoding)
        documents = collection_documents(file, options)
        if documents is None and (not file.head or _looks_like_table(file, options)):
            documents = table_documents(file, options)
        if documents is None:
            documents = _one_document(file, _file_id(Path(Path(source).name)), options)
            if not is_html(file):
                log.warning("%s: read as one document; for many, give each line an id and a tab", source)
        yield source, documents


def _looks_like_table(file: TextFile, options: Options) -> bool:
    """For a file named on its own whose suffix says nothing, such as `collection.txt` or a pipe."""
    if is_html(file):
        return False
    lines = [line.lstrip() for line in file.first_lines()]
    if options.id_field or options.text_field or 2 * sum("\t" in line for line in lines) > len(lines):
        return True
    header = find_header(file)
    return header is not None and find_field(tuple(header.names), ("id", *DOC_IDS)) is not None


def _one_document(file: TextFile, doc_id: str, options: Options) -> Documents:
    return iter([(0, whole_file(file, as_id(doc_id, file.path, None), options))])


def _file_id(name: Path, *, keep_suffix: bool = False) -> str:
    """`notes/My trip.txt.gz` is `notes/My_trip`."""
    if name.suffix.lower() == ".gz":
        name = name.with_suffix("")
    if name.suffix.lower() in DOCUMENT_SUFFIXES and not keep_suffix:
        name = name.with_suffix("")
    return "_".join(without_surrogates(name.as_posix()).split()) or "_"


def _folder(folder: Path, options: Options) -> Parts:
    names, skipped = _walk(folder)
    id_counts = Counter(_file_id(name) for name in names if suffix_of(name) in DOCUMENT_SUFFIXES)

    def open_collection(path: Path) -> tuple[Documents | None, TextFile | None]:
        if is_parquet(path):
            return record_documents(path, parquet_records(path), options), None
        try:
            file = TextFile(path, options.encoding)
        except NotTextError:
            if suffix_of(path) in DOCUMENT_SUFFIXES:
                raise
            return None, None
        return collection_documents(file, options), file

    @cache
    def has_collection_files() -> bool:
        return any(open_collection(folder / name)[0] for name in names if not _is_companion(name))

    for name in names:
        if _is_companion(name) and has_collection_files():
            skipped.append(name)
            continue
        documents, file = open_collection(folder / name)
        if documents is None and file and (file.suffix in DOCUMENT_SUFFIXES or is_html(file)):
            doc_id = _file_id(name, keep_suffix=id_counts[_file_id(name)] > 1)
            documents = _one_document(file, doc_id, options)
        if documents is None:
            skipped.append(name)
        else:
            yield folder / name, documents
    if skipped:
        examples = listed(without_surrogates(name.as_posix()) for name in skipped)
        log.warning("%s: skipped %d that are hidden or not documents: %s", folder, len(skipped), examples)


def _is_companion(name: Path) -> bool:
    return name.parts[0].lower().partition(".")[0] in COMPANIONS


def _walk(folder: Path) -> tuple[list[Path], list[Path]]:
    """The names of the files below a folder, in order, and of the entries passed over."""

    def refuse(error: OSError) -> None:
        raise error_at(error.filename, None, f"cannot be read: {error.strerror}")

    names: list[Path] = []
    skipped: list[Path] = []
    visited = {folder.resolve()}  # links may lead in a circle
    for parent, folders, files in folder.walk(on_error=refuse, follow_symlinks=True):
        here = parent.relative_to(folder)
        for name in sorted(folders):
            if name.startswith((".", "__MACOSX")) or (target := (parent / name).resolve()) in visited:
                folders.remove(name)
                skipped.append(here / name)
            else:
                visited.add(target)
        folders.sort()
        for name in files:
            wanted = not name.startswith((".", "~$")) and (parent / name).is_file()
            (names if wanted else skipped).append(here / name)
    return sorted(names), sorted(skipped)
