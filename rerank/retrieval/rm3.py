"""BM25 with Anserini's RM3 feedback, as Pyserini's `set_rm3()` gives it."""

import numpy as np

from rerank.errors import RerankError
from rerank.retrieval.bm25 import BM25
from rerank.retrieval.jvm import LOCK
from rerank.retrieval.lucene import Lucene


class RM3:
    """Ten terms from the top ten documents, which weigh as much as the query."""

    def __init__(self, bm25: BM25) -> None:
        self.index = index = bm25.index
        # Feedback is a state of Anserini's searcher, so this needs one of its own.
        self._own = Lucene(index.folder)
        if self._own.commit != index.commit:
            raise RerankError(f"{index.folder} has changed since it was opened: open it again")
        with LOCK:
            self._own.anserini.set_bm25(bm25.k1, bm25.b)
            # Without document vectors, Anserini parses the stored records as this kind of collection.
            self._own.anserini.set_rm3("JsonCollection")

    def search(self, query: str, k: int) -> tuple[np.ndarray, np.ndarray]:
        from jnius import JavaException

        with LOCK:
            try:
                hits = self._own.anserini.search(
                    query.encode(errors="replace").decode(), min(int(k), self._own.size)
                )
            except JavaException as error:
                raise RerankError(
                    f"RM3 cannot read the documents of {self.index.folder} ({error.classname}): "
                    "index them with `rerank index`, or with Pyserini's --storeDocvectors"
                ) from error
            numbers, scores = [hit.lucene_docid for hit in hits], [hit.score for hit in hits]
        return self.index.row_of_number[np.array(numbers, np.int64)], np.array(scores, np.float32)
