"""One plain spelling for all the ways to type a text, so that each gets the same scores.

Accents go, typographic marks become ASCII, double-encoded characters are repaired, and other
symbols become one GARBAGE byte. Letters of other scripts stay, as lower-case UTF-8.
"""

import codecs
import re
import unicodedata
from functools import lru_cache

import numpy as np

GARBAGE = "\x01"

_PLAIN = {
    character: plain
    for characters, plain in {
        "‘’‚‛′´ʼ": "'",
        "“”„‟«»″": '"',
        "‐‑−": "-",
        "–―‒—": " - ",
        "•·●▪■◦‣►›": "|",
        "£€¥¢₹": "$",
        "\u2028\x85": "\n",
        "\u2029": "\n\n",
        "。": ". ",
        "、": ", ",
        "°": " ",
        "™®": GARBAGE,
    }.items()
    for character in characters
} | dict(zip("ßæÆœŒøØłŁđĐðþı", "ss ae Ae oe Oe o O l L d D d th i".split(), strict=True))

# One character, or UTF-8's bytes for one after they were read as Latin-1 or cp1252.
_TRAIL = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_PIECE = re.compile(
    f"[^\x00-\x7f](?:(?<=[\xc2-\xdf]){_TRAIL}|(?<=[\xe0-\xef]){_TRAIL}{{2}}|(?<=\xf0){_TRAIL}{{3}})?"
)


def fold(text: str) -> bytes:
    return text.encode("ascii", "rerank.fold")


def original_offsets(text: str, offsets: np.ndarray) -> np.ndarray:
    """Turn offsets into `fold(text)` into offsets into `text`."""
    if text.isascii():
        return offsets
    folded_ends, ends = [0], [0]
    for piece in _PIECE.finditer(text):
        folded_ends.append(folded_ends[-1] + piece.start() - ends[-1] + len(_fold_piece(piece.group())))
        ends.append(piece.end())
    before = np.searchsorted(folded_ends, offsets, side="right") - 1
    limits = np.array([*ends, len(text)])
    return np.minimum(limits[before] + offsets - np.array(folded_ends)[before], limits[before + 1])


def _fold_character(character: str) -> str:
    if character.isascii():
        return character
    if character in _PLAIN:
        return _PLAIN[character]
    if (parts := unicodedata.normalize("NFKD", character)) != character:
        return "".join(map(_fold_character, parts))
    category = unicodedata.category(character)
    if category[0] == "M" or category == "Cf":
        return ""
    if category[0] == "Z":
        return " "
    return character.lower() if category[0] == "L" else GARBAGE


@lru_cache(maxsize=1 << 16)
def _fold_piece(piece: str) -> bytes:
    if len(piece) > 1:
        from ftfy import fix_encoding

        piece = fix_encoding(piece)
    return "".join(map(_fold_character, piece)).encode()


def _fold_run(error: UnicodeError) -> tuple[bytes, int]:
    """The codec calls this for each run that is not ASCII, and copies the rest at C's speed."""
    assert isinstance(error, UnicodeEncodeError)
    run = error.object[error.start : error.end]
    return _fold_piece(run) if len(run) == 1 else b"".join(map(_fold_piece, _PIECE.findall(run))), error.end


codecs.register_error("rerank.fold", _fold_run)
