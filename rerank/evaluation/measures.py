"""Measure names: ir_measures' own, with a label and a view in front, as in `concreteness-order:nDCG@3`."""

import ast
import io
import re
from collections.abc import Collection, Iterable
from contextlib import redirect_stdout
from dataclasses import dataclass
from enum import Enum
from typing import Any

import ir_measures

from rerank.errors import RerankError


class View(Enum):
    RELEVANCE = "Relevance"
    BOTH = "Relevance and {}"
    ORDER = "Order by {} (the paper's protocol)"
    COVERAGE = "Coverage and level of {}"


RESIDUAL = "RBP-residual"
RANK_BIASED = ("RBP", RESIDUAL, "uRBP", "uRBPgr", "MM")
COVERAGE = ("Labelled", "Mean")
NEED_A_LABEL = ("uRBP", "uRBPgr", "MM", *COVERAGE)
COUNTS = ("NumQ", "NumRel", "NumRet")

RELEVANCE_DEFAULTS = ("AP", "nDCG@10", "Judged@10")
LABEL_DEFAULTS = (":nDCG@10", ":AP", ":uRBP", "-order:nDCG@3", "-order:AP", ":Labelled@10", ":Mean@10")

# Our own measures take the same parameters as one of ir_measures', which then holds and checks them.
_PARSED_AS = dict.fromkeys(RANK_BIASED, "RBP") | dict.fromkeys(COVERAGE, "Judged")
_KEY = re.compile(r"(?:([\w.-]+):)?([\w.,-]*)([^@]*)(?:@(.*))?", re.DOTALL)  # prefix:name(arguments)@at


@dataclass(frozen=True)
class Measure:
    key: str  # as the user wrote it
    name: str
    metric: ir_measures.Measure  # holds the parameters
    view: View
    label: str | None
    rel: int | None  # the measure's own relevance threshold, as in AP(rel=2)

    @property
    def cutoff(self) -> int | None:
        return self.metric.params.get("cutoff")

    @property
    def short_key(self) -> str:
        """The key without what the heading says."""
        return self.key.split(":", 1)[1] if self.label else self.key

    @property
    def heading(self) -> str:
        return self.view.value.format(self.label)


def default_measures(has_qrels: bool, labels: Iterable[str]) -> list[str]:
    relevance = RELEVANCE_DEFAULTS if has_qrels else ()
    return [*relevance, *(label + suffix for label in labels for suffix in LABEL_DEFAULTS)]


def parse_measures(keys: Iterable[str], has_qrels: bool, labels: Collection[str]) -> list[Measure]:
    """The measures that `keys` name, each once. trec_eval's names are read too."""
    for label in labels:
        if not re.fullmatch(r"[\w.-]+", label) or label.endswith("-order"):
            raise RerankError(f"cannot name labels {label!r}: use one word that does not end in '-order'")
    measures = {measure.key: measure for key in keys for measure in _parse(str(key).strip())}
    for key, measure in measures.items():
        if measure.label is None and not has_qrels:
            raise RerankError(f"{key} needs relevance judgments: give --qrels FILE")
        if measure.label is not None and measure.label not in labels:
            raise RerankError(f"{key} needs labels of that name: give --labels {measure.label}=FILE")
    return list(measures.values())


def _parse(key: str) -> list[Measure]:
    match = _KEY.fullmatch(key)
    assert match, "the pattern takes any text"
    prefix, name, arguments, at = match.groups()
    try:
        params = _arguments(arguments)
        if base := ir_measures.measures.registry.get(_PARSED_AS.get(name, name)):
            metrics = {key: base(**params) if at is None else base(**params) @ ast.literal_eval(at)}
        elif arguments or at is not None:
            raise ValueError("trec_eval's names take their parameters after a dot")
        else:
            with redirect_stdout(io.StringIO()):  # it prints which members of a set it lacks
                family = ir_measures.parse_trec_measure(name)
            metrics = {key.removesuffix(name) + _spelling(metric): metric for metric in family}
        for metric in metrics.values():
            metric.validate_params()
    except (AssertionError, SyntaxError, TypeError, ValueError) as error:
        raise RerankError(
            f"cannot read the measure {key!r}: write it like AP, P@10, RBP(p=0.8) or concreteness:nDCG@10"
        ) from error

    label = prefix and prefix.removesuffix("-order")
    view = View.RELEVANCE if not prefix else View.ORDER if label != prefix else View.BOTH
    measures = [
        Measure(
            key=spelling,
            name=name if name in _PARSED_AS else str(metric.NAME),
            metric=metric,
            view=View.COVERAGE if view is View.BOTH and name in COVERAGE else view,
            label=label,
            rel=params.get("rel"),
        )
        for spelling, metric in metrics.items()
    ]
    for measure in measures:
        if fault := _fault(measure):
            raise RerankError(f"the measure {key} {fault}")
    return measures


def _arguments(text: str) -> dict[str, Any]:
    """Read `(rel=2, p=0.8)`. ir_measures' own parser uses parts of `ast` that Python 3.14 has dropped."""
    call = ast.parse(f"measure{text or '()'}", mode="eval").body
    if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name) or call.args:
        raise ValueError("expected named arguments in brackets")
    return {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords}


def _spelling(metric: ir_measures.Measure) -> str:
    return "NumRelRet" if metric.NAME == "NumRet" and metric.params else str(metric)


def _fault(measure: Measure) -> str | None:
    name, params = measure.name, measure.metric.params
    if name in NEED_A_LABEL and not measure.label:
        return f"needs a label in front: write concreteness:{measure.key}"
    if name in _PARSED_AS and measure.view is View.ORDER:
        return "is not one of the paper's protocol: drop '-order'"
    if measure.label and (measure.rel is not None or "gains" in params):
        return "takes its thresholds and gains from --rel-threshold, --label-threshold and --label-scale"
    if measure.label and name == "Judged":
        return f"is about relevance: write Judged or {measure.label}:Labelled"
    if not 1 <= params.get("cutoff", 1) < 2**31:
        return "needs a cutoff of 1 or more"
    if not 0 < params.get("p", 0.8) < 1:
        return "needs a persistence p between 0 and 1"
    if params.get("recall", 0) not in [percent / 100 for percent in range(101)]:
        return "needs a recall from 0.0 to 1.0, of two decimals at most"
    providers = (ir_measures.pytrec_eval, ir_measures.judged, ir_measures.msmarco)
    if name not in (*_PARSED_AS, "NumRel") and not any(each.supports(measure.metric) for each in providers):
        return "is not offered: docs/evaluation.md lists those that are"
    return None
