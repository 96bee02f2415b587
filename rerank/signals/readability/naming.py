"""The faults of table 3 in Kanungo and Orr, by name. Each is a rule over the default model's features."""

import numpy as np

from rerank.signals.readability.features import Features


def find_faults(features: Features) -> dict[str, np.ndarray]:
    """For each fault, which snippets have it. Faults of the whole snippet come first, then bad cuts."""
    f, words = features, features["words"]
    bare = (words >= 5) & (f["function_words"] < 0.2)
    repetitive = (f["repeated_words"] >= 0.3) & (f["repeated_words"] * words > 3.5)
    scrappy = (f["scraps"] >= 4) & (f["scraps"] > f["NSNIP"])
    return {
        "menu or list": (f["bars"] >= 2)
        | ((f["navigation"] >= 0.3) & (words >= 5) & (f["in_prose"] < 0.5))
        | (scrappy & (f["in_prose"] < 0.6))
        | (bare & (f["in_prose"] < 0.3) & ((f["capitalised"] > 0.65) | (f["commas"] > 0.4))),
        "keyword stuffing": repetitive & (f["function_words"] < 0.25),
        "code": (f["code"] >= 3) & (f["code"] >= words / 8),
        "garbage characters": (f["garbage"] >= 3) | (f["symbols"] - f["code"] >= np.maximum(words / 4, 4)),
        "all capitals": (f["all_capitals"] >= 0.4) & (words >= 4),
        "misspellings": (f["misspelt"] >= 2) & (f["misspelt"] >= words / 12),
        "choppy": ((f["NSNIP"] >= 3) & (words < 8 * f["NSNIP"]))
        | ((f["verbless_clauses"] >= 3) & (f["in_prose"] < 0.4)),
        "query word without context": f["stranded_hits"] > 0,
        "broken prepositional phrase": f["broken_prepositional_phrase"] > 0,
        "broken at conjunction": f["broken_conjunction"] > 0,
        "broken adjective/noun": f["broken_noun_phrase"] > 0,
        "split married word": f["broken_expression"] > 0,
        "broken subject/verb/object": f["broken_verb_phrase"] > 0,
        "broken adverb/verb": f["broken_adverb"] > 0,
        "broken address": f["broken_address"] > 0,
        "broken phone number": f["broken_phone_number"] > 0,
        "broken date/time": f["broken_date"] > 0,
    }


def name_faults(features: Features, scorable: np.ndarray) -> list[tuple[str, ...]]:
    found = find_faults(features)
    masks = (1 << np.arange(len(found))) @ np.array(list(found.values())) * scorable
    names = {
        mask: tuple(name for bit, name in enumerate(found) if mask >> bit & 1) for mask in set(masks.tolist())
    }
    return [names[mask] for mask in masks.tolist()]
