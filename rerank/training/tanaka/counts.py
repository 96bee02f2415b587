"""Files that stand in for the paper's calls to Bing and Flickr."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from rerank.formats import Source, error_at, read_collection, read_records, record_number, record_text
from rerank.training.data import data_path

WORD_FIELDS = ("word", "term", "token", "noun")


@dataclass(frozen=True)
class CountFiles:
    """Where the counts come from. One left as None comes from the research data."""

    web: Source | None = None
    """Records of `word` and `count`, for Bing's web search."""
    image: Source | None = None
    """Likewise, for Bing's image search."""
    photo: Source | None = None
    """Likewise, for Flickr's search. By default, the photos of `tags` are counted."""
    tags: Source | None = None
    """A record for each photo, best first: `tags`, parted by spaces or as a list, and perhaps `user`."""
    corpus: Source | None = None
    """Any collection, for Bing's phrase search."""
    encoding: str = "utf-8"
    """Of the files named here."""

    def web_counts(self) -> Counter[str]:
        return read_counts(*self._file(self.web, "norms/google_1t_unigrams.tsv.gz"))

    def image_counts(self) -> Counter[str]:
        return read_counts(*self._file(self.image, "norms/shutterstock_caption_word_counts.tsv"))

    def photo_counts(self, photos: list[frozenset[str]]) -> Counter[str]:
        if self.photo:
            return read_counts(self.photo, self.encoding)
        return Counter(tag for tags in photos for tag in tags)

    def photos(self) -> list[frozenset[str]]:
        return read_photos(*self._file(self.tags, "norms/flickr_picalert_photo_tags.tsv.gz"))

    def texts(self) -> Iterator[str]:
        source, encoding = self._file(self.corpus, "collections/wikipedia-en/corpus.jsonl.gz")
        return (document.text for document in read_collection(source, encoding=encoding))

    def _file(self, given: Source | None, usual: str) -> tuple[Source, str]:
        return (given, self.encoding) if given else (data_path(usual), "utf-8")


def read_counts(source: Source, encoding: str = "utf-8") -> Counter[str]:
    """Counts by lower-case word. Those of a word that is listed again add up."""
    counts: Counter[str] = Counter()
    for line, record in read_records(source, encoding=encoding):
        count = record_number(record, ("count", "frequency", "hits"), source, line)
        if count is None or count < 0 or count % 1:
            raise error_at(source, line, "the count must be a whole number, 0 or more: mend or remove it")
        counts[record_text(record, WORD_FIELDS, source, line).strip().lower()] += int(count)
    if not counts.total():
        raise error_at(source, None, "holds no counts: give it the columns word and count")
    return +counts


def read_photos(source: Source, encoding: str = "utf-8") -> list[frozenset[str]]:
    """Each photo's tags. As in the paper, a photo is skipped if its user has given another the same tags."""
    photos = {}
    for line, record in read_records(source, encoding=encoding):
        given = record.get("tags")
        listed = given if isinstance(given, list) else record_text(record, "tags", source, line).split()
        tags = frozenset(str(tag).strip(" ,;").lower() for tag in listed) - {""}
        photos[str(record.get("user")), tags] = tags
    if not any(photos.values()):
        raise error_at(source, None, "holds no tags: give it a column called tags, with a row for each photo")
    return list(photos.values())
