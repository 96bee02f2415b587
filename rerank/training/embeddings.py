"""Vectors for words and short texts. Only training uses them; scoring looks up what they taught."""

import os
from collections.abc import Sequence
from functools import cache
from itertools import batched, groupby
from pathlib import Path

import numpy as np
import orjson

from rerank.errors import require
from rerank.training.data import setting_path

MINILM = "Xenova/all-MiniLM-L6-v2"
MINILM_WIDTH = 384


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """Scale each row to length 1; rows of zeros stay as they are."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def glove(words: Sequence[str]) -> np.ndarray:
    """The 300 numbers of each word in spaCy's `en_core_web_lg`, unscaled; zeros where it has none."""
    row_of = _glove_keys()
    rows = np.array([row_of.get(spacy_key(word), -1) for word in words], dtype=np.int64)
    table = np.load(_vocabulary_file("vectors"), mmap_mode="r")
    return np.where(rows[:, None] >= 0, table[rows], np.float32(0))


def spacy_key(word: str) -> int:
    """spaCy's key for a string (MurmurHash64A, seed 1), which spares us installing spaCy."""
    data, factor, mask = word.encode(), 0xC6A4A7935BD1E995, 2**64 - 1
    key = 1 ^ (len(data) * factor & mask)
    for start in range(0, len(data), 8):
        block = int.from_bytes(data[start : start + 8], "little")
        if start + 8 <= len(data):
            block = block * factor & mask
            block = (block ^ block >> 47) * factor & mask
        key = (key ^ block) * factor & mask
    key = (key ^ key >> 47) * factor & mask
    return key ^ key >> 47


def _vocabulary_file(name: str) -> Path:
    return setting_path("RERANK_VECTORS", f"vocab/{name}", "spaCy's en_core_web_lg")


@cache
def _glove_keys() -> dict[int, int]:
    packed = _vocabulary_file("key2row").read_bytes()
    return require("msgpack", "train").unpackb(packed, strict_map_key=False)


def minilm(texts: Sequence[str], *, quantised: bool = False) -> np.ndarray:
    """Unit MiniLM vectors, from at most 256 tokens a text. `quantised` is twice as fast and a little off."""
    from tqdm import tqdm

    runtime, hub = require("onnxruntime", "train"), require("huggingface_hub", "train")
    tokenizers = require("tokenizers", "train")
    options = runtime.SessionOptions()
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS", 0))
    weights = "onnx/model_quantized.onnx" if quantised else "onnx/model.onnx"
    session = runtime.InferenceSession(hub.hf_hub_download(MINILM, weights), options)
    tokenizer = tokenizers.Tokenizer.from_file(hub.hf_hub_download(MINILM, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    tokens = [each.ids for each in tokenizer.encode_batch(list(texts))]

    def length(row: int) -> int:
        return len(tokens[row])

    vectors = np.zeros((len(texts), MINILM_WIDTH), np.float32)
    with tqdm(total=len(texts), desc="embedding", unit=" texts", disable=None, leave=False) as progress:
        # Batches of one length need no padding.
        for size, rows in groupby(sorted(range(len(texts)), key=length), key=length):
            for batch in batched(rows, 1024 // size):
                ids = np.array([tokens[row] for row in batch], dtype=np.int64)
                inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
                vectors[list(batch)] = session.run(None, inputs)[0].mean(axis=1)
                progress.update(len(batch))
    return unit_rows(vectors)


def cached_minilm(texts: Sequence[str], name: str = "words", *, quantised: bool = False) -> np.ndarray:
    """`minilm`, embedding only the texts that the cache called `name` has not met before."""
    folder = Path(os.environ.get("RERANK_CACHE") or Path.home() / ".cache" / "concrete-rerank")
    path = folder / f"minilm-{name}{'-quantised' * quantised}.v1.npz"
    known, vectors = [], np.zeros((0, MINILM_WIDTH), np.float16)
    if path.exists():
        with np.load(path) as stored:
            known, vectors = orjson.loads(stored["texts"].tobytes()), stored["vectors"]
    if new := sorted(set(texts).difference(known)):
        known += new
        vectors = np.vstack([vectors, minilm(new, quantised=quantised).astype(np.float16)])
        folder.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}.npz")
        np.savez(draft, texts=np.frombuffer(orjson.dumps(known), np.uint8), vectors=vectors)
        draft.replace(path)
    row_of = {text: row for row, text in enumerate(known)}
    return vectors[[row_of[text] for text in texts]].astype(np.float32)
