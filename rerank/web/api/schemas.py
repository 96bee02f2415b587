"""Requests and answers, with their limits."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, field_validator

from rerank.formats.limits import MAX_QUERY
from rerank.signals.explain import Paragraph, Word
from rerank.snippets.writer import Snippet
from rerank.web.base import WHOLE_CHARACTERS, Text

MAX_DOCUMENTS = 1_000
MAX_TEXTS = 10_000
MAX_HITS = 100
MAX_SHOWN = 100_000

QueryText = Annotated[str, Field(max_length=MAX_QUERY), WHOLE_CHARACTERS]
type Signals = dict[str, float | None]


class Blend(BaseModel):
    """What is left out comes from the server's settings."""

    relevance: Text | None = Field(default=None, description="A kind of relevance that /settings lists.")
    concreteness: FiniteFloat | None = None
    readability: FiniteFloat | None = None
    comprehensibility: FiniteFloat | None = None


class RerankRequest(Blend):
    """As Cohere's and Jina's clients send it. Fields not listed are ignored."""

    model: Text | None = Field(default=None, description="Stands for `relevance` if it names a kind.")
    query: QueryText
    documents: list[Text] = Field(max_length=MAX_DOCUMENTS, description="Strings, or objects with `text`.")
    top_n: int | None = Field(default=None, ge=1)
    return_documents: bool | None = None
    rank_fields: list[Literal["text"]] | None = None
    scores: list[FiniteFloat] | None = Field(
        default=None,
        max_length=MAX_DOCUMENTS,
        description="The first stage's. Without them, its order is the input's.",
    )

    @field_validator("documents", mode="before")
    @classmethod
    def _texts(cls, documents: object) -> object:
        if not isinstance(documents, list):
            return documents
        return [each.get("text") if isinstance(each, dict) else each for each in documents]


class RerankResult(BaseModel):
    index: int
    relevance_score: float = Field(ge=0, le=1)
    score: float = Field(description="The blend, as the library gives it.")
    document: dict[Literal["text"], str] | None = None


class RerankAnswer(BaseModel):
    id: str
    model: str
    results: list[RerankResult]
    usage: dict[Literal["total_tokens"], int] = Field(description="Words in the documents.")


class SearchRequest(Blend):
    model_config = ConfigDict(extra="forbid")

    query: QueryText
    hits: int = Field(default=10, ge=1, le=MAX_HITS)
    depth: int | None = Field(default=None, ge=0, le=MAX_DOCUMENTS)
    compare: bool = Field(default=False, description="Also give BM25's top hits, as `first_stage`.")
    suggest: int = Field(default=0, ge=0, le=20, description="How many concrete terms to suggest.")


class SearchHit(BaseModel):
    id: str
    title: str
    rank: int
    first_rank: int
    move: int
    score: float
    parts: dict[str, float]
    signals: Signals
    snippet: Snippet


class SearchAnswer(BaseModel):
    query: str
    concreteness: float | None = Field(description="Of the query's own words.")
    settings: dict[str, str | int | float]
    hits: list[SearchHit]
    first_stage: list[SearchHit] = Field(description="In BM25's order, with their ranks after reranking.")
    suggestions: list[str]


class DocumentAnswer(BaseModel):
    id: str
    title: str
    text: str = Field(
        description=f"Its first {MAX_SHOWN:,} characters, which the offsets count in code points."
    )
    length: int = Field(description="Of the whole text.")
    paragraphs: list[Paragraph]
    words: list[Word] = Field(description="All but stop words.")
    most_concrete: int | None


class ScoreRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    texts: list[Text] = Field(max_length=MAX_TEXTS)


class SnippetsRequest(ScoreRequest):
    queries: list[QueryText] | None = Field(
        default=None, max_length=MAX_TEXTS, description="One for each text."
    )


class ScoreAnswer(BaseModel):
    results: list[Signals] = Field(description="In input order; 1 to 5, or null with nothing to score.")


class SettingsAnswer(BaseModel):
    settings: dict[str, str | int | float]
    relevance: dict[str, dict[str, float]] = Field(description="The kinds on offer, with their weights.")
    examples: list[str]
