"""Estimates for unseen words, from the rare words that end as they do."""

import pandas as pd

LONGEST = 8
RARE = 3.0  # Zipf frequency; unseen words are most like those below it.
FEWEST_WORDS = 15  # Fewer are a coincidence: `raffish` and `offish` say nothing of `blorffish`.
FEWEST_COMPOUNDS = 4  # Enough when the ending is a common word, as in `-house`.
PRIOR_WORDS = 3


def ending_rows(words: pd.DataFrame) -> pd.DataFrame:
    """For each ending, the mean row of its rare words, drawn toward that of the ending one letter shorter."""
    rare = words[(words.frequency < RARE) & ~words.index.str.contains("'")]
    common = words.index[(words.frequency >= RARE) & (words.listed > 0) & (words.name < 0.5)]
    levels = [rare.mean().to_frame("").T]
    kept = [levels[0]]
    for size in range(1, LONGEST + 1):
        longer = rare[rare.index.str.len() >= size + 2]
        groups = longer.groupby(longer.index.str[-size:])
        count = groups.size()
        prior = levels[-1].loc[count.index.str[1:]].set_axis(count.index)
        levels.append((groups.sum() + PRIOR_WORDS * prior).div(count + PRIOR_WORDS, axis=0))
        is_word = count.index.isin(common) & (size >= 4)
        kept.append(levels[-1][(count >= FEWEST_WORDS) | (is_word & (count >= FEWEST_COMPOUNDS))])
    rows = pd.concat(kept).rename(lambda ending: f"-{ending}").sort_index()
    floors = words[["frequency", "spoken_frequency"]].min()
    return rows.assign(**floors, syllables=rows.syllables.round(), stop=0.0, listed=0.0)


def longest_ending(word: str, endings: pd.Index) -> str:
    """The entry that stands for an unseen word."""
    candidates = (f"-{word[start:]}" for start in range(max(1, len(word) - LONGEST), len(word) + 1))
    return next(ending for ending in candidates if ending in endings)
