"""Every file that the product reads or writes for its users. See docs/formats.md."""

from rerank.formats.collection import read_collection
from rerank.formats.documents import Document
from rerank.formats.export import write_records
from rerank.formats.fields import record_id, record_number, record_text
from rerank.formats.judgments import Judgment, read_judgments, read_qrels
from rerank.formats.output import atomic_file, refuse_overwriting
from rerank.formats.records import read_records
from rerank.formats.runs import Run, read_run, write_run
from rerank.formats.textfile import Source, error_at, read_lines
from rerank.formats.topics import read_topics

__all__ = [
    "Document",
    "Judgment",
    "Run",
    "Source",
    "atomic_file",
    "error_at",
    "read_collection",
    "read_judgments",
    "read_lines",
    "read_qrels",
    "read_records",
    "read_run",
    "read_topics",
    "record_id",
    "record_number",
    "record_text",
    "refuse_overwriting",
    "write_records",
    "write_run",
]
