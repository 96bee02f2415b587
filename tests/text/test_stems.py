from rerank.retrieval.jvm import java
from rerank.signals.models import shipped_models
from rerank.text.stems import LUCENE_STOP_WORDS, stems


def test_stems_and_stop_words_are_those_of_lucene():
    words = [entry for entry in shipped_models().lexicon.entries if entry.isalpha()]
    analyzer = java("io.anserini.analysis.DefaultEnglishAnalyzer").newDefaultInstance()
    theirs = java("io.anserini.analysis.AnalyzerUtils").analyze(analyzer, " ".join(words)).toArray()
    kept = [word.encode() for word in words if word.encode() not in LUCENE_STOP_WORDS]
    assert len(kept) > 100_000
    assert [
        (word, ours)
        for word, ours, stem in zip(kept, stems(kept), theirs, strict=True)
        if ours.decode() != stem
    ] == []
