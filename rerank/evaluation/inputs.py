"""What the harness is given, by path or in memory, and whether the parts belong together."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import PurePath

from rerank.errors import RerankError
from rerank.evaluation.labels import Labels, Scale, read_labels
from rerank.evaluation.standard import Grades, Rankings, trec_order
from rerank.formats import Source, read_run

type Runs = Mapping[str, Source | Grades] | Sequence[Source] | Source
type LabelSource = Labels | Source | Sequence[Source] | Grades | Mapping[str, float]
type NamedLabels = Mapping[str, LabelSource] | Labels | Source
type ByLabel[T] = T | Mapping[str, T] | None  # one setting for all labels, or one for each name

DEFAULT_LABEL = "concreteness"


def name_runs(runs: Runs) -> Mapping[str, Source | Grades]:
    """Name each run by its file, with as much of the path as tells it from the others."""
    if isinstance(runs, Mapping):
        return runs
    sources = [runs] if isinstance(runs, str | PathLike) else list(runs)
    paths = [PurePath(source).parts for source in sources]
    named: dict[str, Source | Grades] = {}
    seen: Counter[str] = Counter()
    for source, parts in zip(sources, paths, strict=True):
        length = 1
        while any(other != parts and other[-length:] == parts[-length:] for other in paths):
            length += 1
        name = PurePath(*parts[-length:]).as_posix()
        seen[name] += 1
        named[name if seen[name] == 1 else f"{name} ({seen[name]})"] = source
    return named


def rankings_of(run: Source | Grades, encoding: str = "utf-8") -> Rankings:
    scores = run if isinstance(run, Mapping) else read_run(run, encoding=encoding)
    return {query: trec_order(docs) for query, docs in scores.items() if docs}


def load_labels(labels: NamedLabels | None, scales: ByLabel[Scale], encoding: str) -> dict[str, Labels]:
    named = labels if isinstance(labels, Mapping) else {} if labels is None else {DEFAULT_LABEL: labels}
    scale_of = by_label(scales, named, "--label-scale")
    return {
        name: _labels(source, name, scale_of[name] or Scale(), encoding) for name, source in named.items()
    }


def _labels(source: LabelSource, name: str, scale: Scale, encoding: str) -> Labels:
    if isinstance(source, Labels):
        return source
    if isinstance(source, Mapping):
        by_query = {key: value for key, value in source.items() if isinstance(value, Mapping)}
        by_document = {key: value for key, value in source.items() if not isinstance(value, Mapping)}
        return Labels(by_query, by_document, scale)
    return read_labels(source, scale=scale, column=name, encoding=encoding)


def by_label[T](setting: ByLabel[T], names: Collection[str], option: str) -> dict[str, T | None]:
    if not isinstance(setting, Mapping):
        return dict.fromkeys(names, setting)
    for name in setting.keys() - names:
        raise RerankError(
            f"{option} is set for {name!r}, but no labels have that name: give --labels {name}=FILE"
        )
    return {name: setting.get(name) for name in names}


def labelled_as_relevant(labels: Iterable[Labels], runs: Iterable[Rankings], grade: int) -> Grades:
    """Qrels for when there are none. Labels by document alone apply where some run retrieved it."""
    qrels: dict[str, dict[str, float]] = {}
    for label in labels:
        for query, docs in label.by_query.items():
            qrels.setdefault(query, {}).update(dict.fromkeys(docs, grade))
        for rankings in runs if label.by_document else ():
            for query, ranking in rankings.items():
                qrels.setdefault(query, {}).update(
                    (doc, grade) for doc in ranking if doc in label.by_document
                )
    return qrels


def check_overlap(first: str, ours: Mapping[str, Iterable[str]], second: str, theirs: Grades) -> None:
    """Refuse files that cannot be about the same collection, where every measure would read 0."""
    docs = set().union(*theirs.values())
    if ours.keys().isdisjoint(theirs):
        kind, examples = "query", (iter(ours), iter(theirs))
    elif all(docs.isdisjoint(listed) for listed in ours.values()):
        kind, examples = "document", (_documents(ours), _documents(theirs))
    else:
        return
    mine, other = (next(map(repr, ids), "none") for ids in examples)
    raise RerankError(
        f"{first} and {second} have no {kind} in common (ids such as {mine} against {other}): "
        "check that they belong to one collection"
    )


def _documents(by_query: Mapping[str, Iterable[str]]) -> Iterator[str]:
    return (doc for docs in by_query.values() for doc in docs)


def some(queries: Collection[str], kind: str = "") -> str:
    """A count with examples: '4 judged queries (q1, q2, q3, ...)'."""
    shown = [*sorted(queries)[:3], *(["..."] if len(queries) > 3 else [])]
    return f"{how_many(len(queries), kind)} ({', '.join(shown)})"


def how_many(queries: int, kind: str = "") -> str:
    return " ".join(filter(None, (f"{queries:,}", kind, "query" if queries == 1 else "queries")))
