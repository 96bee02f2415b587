"""Full-precision output for programs and spreadsheets, and trec_eval's own layout."""

import math
from collections.abc import Iterator
from csv import DictWriter
from dataclasses import asdict
from io import StringIO
from typing import Any

import orjson

from rerank.evaluation.measures import Measure
from rerank.evaluation.output import cells
from rerank.evaluation.results import Evaluation
from rerank.formats.tables import FORMULA

# ir_measures' name: trec_eval's without a cutoff, and with one.
TREC_NAMES = {
    "AP": ("map", "map_cut"),
    "nDCG": ("ndcg", "ndcg_cut"),
    "P": (None, "P"),
    "R": (None, "recall"),
    "Success": (None, "success"),
    "RR": ("recip_rank", None),
    "Bpref": ("bpref", None),
    "SetAP": ("set_map", None),
    "SetF": ("set_F", None),
    "SetP": ("set_P", None),
    "SetR": ("set_recall", None),
    "NumQ": ("num_q", None),
    "NumRel": ("num_rel", None),
    "NumRet": ("num_ret", None),
}


def json(evaluation: Evaluation, per_query: bool) -> str:
    """{run: {measure: mean}}, or with {query: value} in place of each mean. A mean of nothing is null."""
    values = evaluation.per_query if per_query else evaluation.means
    return orjson.dumps(values, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()


def csv(evaluation: Evaluation, per_query: bool) -> str:
    records = list(query_records(evaluation) if per_query else mean_records(evaluation))
    text = StringIO()
    writer = DictWriter(
        text, list(dict.fromkeys(key for record in records for key in record)), lineterminator="\n"
    )
    writer.writeheader()
    writer.writerows({key: _cell(value) for key, value in record.items()} for record in records)
    return text.getvalue()


def _cell(value: Any) -> Any:
    return "'" + value if isinstance(value, str) and FORMULA.match(value) else value


def mean_records(evaluation: Evaluation) -> Iterator[dict[str, Any]]:
    for run, means in evaluation.means.items():
        for key, mean in means.items():
            record = {
                "run": run,
                "measure": key,
                "mean": mean,
                "queries": len(evaluation.per_query[run][key]),
            }
            if evaluation.random:
                record["random_order"] = evaluation.random.get(key)
            if run in evaluation.comparisons:
                compared = asdict(evaluation.comparisons[run][key])
                record |= {"paired_queries": compared.pop("queries")} | compared
            yield _without_nan(record)


def query_records(evaluation: Evaluation) -> Iterator[dict[str, Any]]:
    for run, values in evaluation.per_query.items():
        for key, by_query in values.items():
            for query, value in by_query.items():
                yield {"run": run, "measure": key, "query": query, "value": value}


def comparison_records(evaluation: Evaluation) -> list[dict[str, Any]]:
    return [
        _without_nan(asdict(c)) for by_measure in evaluation.comparisons.values() for c in by_measure.values()
    ]


def _without_nan(record: dict[str, Any]) -> dict[str, Any]:
    return {
        key: None if isinstance(value, float) and math.isnan(value) else value
        for key, value in record.items()
    }


def trec(evaluation: Evaluation, per_query: bool) -> str:
    """What `trec_eval -c` prints, with `-q` if `per_query`, for one run after another."""
    lines = []
    names = {measure.key: trec_name(measure) for measure in evaluation.measures}
    for run, values in evaluation.per_query.items():
        lines += [
            (names[measure.key], query, cells.number(measure, values[measure.key][query]))
            for query in (evaluation.queries if per_query else ())
            for measure in evaluation.measures
            if query in values[measure.key] and measure.name != "NumQ"
        ]
        lines.append(("runid", "all", "_".join(run.split())))
        lines += [
            (names[measure.key], "all", cells.number(measure, evaluation.means[run][measure.key]))
            for measure in evaluation.measures
            if values[measure.key]
        ]
    return "".join(f"{name:<22}\t{query}\t{value}\n" for name, query, value in lines)


def trec_name(measure: Measure) -> str:
    """trec_eval's name for a measure, or our own where it has none."""
    params = {key: value for key, value in measure.metric.params.items() if key != "cutoff"}
    if params.get("beta") == 1:
        del params["beta"]
    own = "".join(measure.key.split())
    if measure.label or measure.rel is not None:
        return own
    if measure.name == "IPrec" and len(params) == 1:
        return f"iprec_at_recall_{params['recall']:.2f}"
    if params:
        return {"NumRet": "num_rel_ret"}.get(measure.name) or (
            "set_relative_P" if params == {"relative": True} else own
        )
    name = TREC_NAMES.get(measure.name, (None, None))[measure.cutoff is not None]
    return own if name is None else f"{name}_{measure.cutoff}" if measure.cutoff else name
