"""Fine-tunes MiniLM on the labelled passages, and has it label the texts in labels/taught.tsv.gz afresh.

python -m eval.documents_teacher

It alone needs torch and transformers. Rebuilding the document models reads its labels and does not run it.
"""

import gzip
import random
from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from rerank.signals.documents import LEARNED
from rerank.training.documents.examples import LABELS, Example, labelled_passages, labels_in
from rerank.training.documents.texts import training_texts

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
BATCH_TOKENS = 1400


class Teacher(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(MINILM)
        self.body = AutoModel.from_pretrained(MINILM, hidden_dropout_prob=0, attention_probs_dropout_prob=0)
        self.body.embeddings.word_embeddings.requires_grad_(False)
        self.head = torch.nn.Linear(self.body.config.hidden_size, len(LEARNED))
        for parameter in self.head.parameters():
            torch.nn.init.zeros_(parameter)

    def forward(self, texts: Sequence[str]) -> torch.Tensor:
        inputs = self.tokenizer(texts, truncation=True, max_length=128, padding=True, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16):
            tokens = self.body(**inputs)[0]
        mask = inputs["attention_mask"][..., None]
        return 3 + self.head((tokens.float() * mask).sum(1) / mask.sum(1))

    def batches(self, texts: Sequence[str]) -> list[list[int]]:
        """Texts of like length, which need little padding."""
        sizes = [len(ids) for ids in self.tokenizer(texts, truncation=True, max_length=128)["input_ids"]]
        batches: list[list[int]] = [[]]
        for row in np.argsort(sizes).tolist():
            if len(batches[-1]) * (sizes[row] + 20) >= BATCH_TOKENS:
                batches.append([])
            batches[-1].append(row)
        return batches

    def learn(self, examples: list[Example], rate: float, last_share: float) -> None:
        """One pass, in which the rate falls to `last_share` of itself."""
        labels = torch.tensor([[each.ratings[name] for name in LEARNED] for each in examples])
        batches = self.batches([each.text for each in examples])
        random.shuffle(batches)
        groups = [{"params": self.body.parameters()}, {"params": self.head.parameters(), "lr": 10 * rate}]
        optimiser = torch.optim.AdamW(groups, lr=rate, fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / 20, 1 - (1 - last_share) * step / len(batches))
        )
        for rows in batches:
            ((self([examples[row].text for row in rows]) - labels[rows]).square().sum() / 28).backward()
            torch.nn.utils.clip_grad_norm_(self.body.parameters(), 1)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()

    @torch.inference_mode()
    def label(self, texts: Sequence[str]) -> np.ndarray:
        labels = np.zeros((len(texts), len(LEARNED)))
        for rows in self.batches(texts):
            labels[rows] = self([texts[row] for row in rows]).numpy()
        return labels.clip(1, 5)


def main() -> None:
    random.seed(0)
    torch.manual_seed(0)
    teacher, texts, passages = Teacher(), training_texts(), labelled_passages()
    teacher.learn(passages, 1.5e-4, 0.5)
    teacher.learn(passages[::4] + labels_in("further", texts), 1e-4, 0)

    path = LABELS / "taught.tsv.gz"
    keys = gzip.decompress(path.read_bytes()).decode().split()[::3]
    labels = teacher.label([texts[key] for key in keys])
    lines = (
        f"{key}\t{concrete:.1f}\t{easy:.1f}\n" for key, (concrete, easy) in zip(keys, labels, strict=True)
    )
    path.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    main()
