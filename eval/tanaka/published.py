"""The figures that Tanaka, Jatowt, Kato and Tanaka published (WSDM 2013)."""

import pandas as pd

SCORES = ["perceivability", "imageability", "concreteness"]
STATISTICS = ["min", "max", "mean", "std"]
MEASURES = ["r", "tau", "rmse"]
METHODS = ["named entities", "generality", "average", "maximum"]

NOUNS, R_OF_QUALITIES = 3455, 0.826
TABLE_1 = pd.DataFrame(
    [[0.097, 0.950, 0.578, 0.195], [0.048, 0.945, 0.620, 0.175], [0.152, 0.923, 0.609, 0.177]],
    SCORES,
    STATISTICS,
)
TABLE_2 = pd.DataFrame(
    [[0.671, 0.492, 0.145], [0.675, 0.502, 0.129], [0.688, 0.508, 0.128]], SCORES, MEASURES
)
TABLE_3 = pd.DataFrame(
    [[-0.016, 1.010, 0.601, 0.132], [0.105, 1.017, 0.623, 0.116], [0.085, 1.001, 0.612, 0.122]],
    SCORES,
    STATISTICS,
)
# Our copy of the paper has lost the least perceivable terms.
TABLE_4 = {
    "largest perceivability": "cattle portrait deer cow shrub tree robin boat moose feline",
    "largest imageability": "portrait cattle boat sunlight cow grass dusk deer sunset mare",
    "smallest imageability": "besieger exactitude disparagement ingratitude increment impotency competence "
    "profiteer interposition loquacity",
    "largest concreteness": "portrait cattle cow boat deer robin tree grass dusk sunlight",
    "smallest concreteness": "exactitude competence ingratitude insufficiency besieger infallibility impotency "
    "condescension loquacity comradeship",
}
# For each elimination: the features in order of removal, and the measure in thousandths from step 0 to 20.
TABLE_5 = {
    ("perceivability", "r"): (
        "5 14 16 19 8 9 2 6 18 17 13 10 15 12 7 21 4 1 11 3 20",
        "668 669 669 669 669 669 670 670 669 669 669 667 665 663 660 652 635 619 592 532 415",
    ),
    ("perceivability", "tau"): (
        "14 17 8 9 2 18 15 5 6 19 13 10 16 12 7 21 4 1 11 3 20",
        "489 490 490 490 490 490 490 490 490 489 488 487 485 483 479 470 459 443 422 359 287",
    ),
    ("perceivability", "rmse"): (
        "5 14 16 19 8 9 2 18 17 6 13 10 15 12 7 21 4 1 11 3 20",
        "145 145 145 145 145 145 145 145 145 145 145 146 146 146 147 148 151 153 157 166 196",
    ),
    ("imageability", "r"): (
        "5 1 9 14 13 20 18 8 19 6 15 21 17 12 10 4 16 7 2 11 3",
        "671 673 673 673 673 673 673 674 674 674 674 674 673 671 669 666 664 653 631 608 344",
    ),
    ("imageability", "tau"): (
        "6 20 8 1 5 9 17 13 15 14 19 12 18 4 21 10 16 7 11 2 3",
        "499 499 499 499 500 500 500 500 500 500 500 500 498 496 492 489 486 474 458 431 230",
    ),
    ("imageability", "rmse"): (
        "5 1 19 17 8 13 14 6 16 9 15 21 18 12 4 10 20 7 2 11 3",
        "130 129 129 129 129 129 129 129 129 129 129 129 129 130 130 130 131 132 136 139 448",
    ),
}
JACCARD_RATIOS = {"high-high": 7, "low-low": 3}  # over high-low, for perceivability at x = 5

PROBABILITIES = {
    "P(High Comp | High Conc)": 0.971,
    "P(High Comp | Low Conc)": 0.491,
    "P(High Conc | Low Comp)": 0.067,
    "P(High Conc | High Comp)": 0.723,
}
TABLE_6 = {
    "judged concreteness": (0.385, 0.000),
    "Flesch": (0.215, 0.000),
    "New Dale-Chall": (0.335, 0.000),
    "lexical density": (-0.111, 0.003),
}
TABLE_7 = dict(zip(METHODS, [(-0.0255, 0.507), (0.101, 0.009), (0.362, 0.000), (0.364, 0.000)], strict=True))
TABLE_8 = pd.DataFrame(
    {
        "MAP": [0.666, 0.664, 0.796, 0.793],
        "nDCG@1": [0.693, 0.750, 0.830, 0.835],
        "nDCG@3": [0.756, 0.810, 0.847, 0.845],
        "nDCG@5": [0.826, 0.855, 0.886, 0.890],
    },
    METHODS,
)
PRECISION_AT_HALF_RECALL = 0.60
QUERY_PROBABILITIES = {"P(ConcD|ConcQ)": 0.779, "P(AbstD|AbstQ)": 0.685}
