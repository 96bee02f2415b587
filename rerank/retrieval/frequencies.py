"""How many of an index's documents hold a query's terms."""

from rerank.retrieval.jvm import LOCK, java
from rerank.retrieval.lucene import Lucene


def document_frequencies(lucene: Lucene, query: str) -> list[int]:
    """A count for each distinct term that the index's analyzer makes of the query."""
    with LOCK:
        analyze = java("io.anserini.analysis.AnalyzerUtils").analyze
        terms = analyze(lucene.anserini.get_analyzer(), query.encode(errors="replace").decode()).toArray()
        term = java("org.apache.lucene.index.Term")
        return [lucene.reader.docFreq(term("contents", each)) for each in dict.fromkeys(terms)]
