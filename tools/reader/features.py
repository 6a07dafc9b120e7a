"""The inputs that both encoders derive from a word. internal/extract/encoder computes the same."""

import zlib
from functools import cache

SHAPE_COUNT = 8
SPECIAL_SHAPE = 7
HASH_ROWS = 40960
HASH_FEATURE_COUNT = 6
MAX_PIECES_PER_WORD = 6


def classify_shape(word: str) -> int:
    """Returns 0 for lower case, 1 Title, 2 UPPER, 3 miXed, 4 digits, 5 letters with digits, 6 anything else."""
    upper = sum(character.isupper() for character in word)
    letters = sum(character.isalpha() for character in word)
    if any(character.isdecimal() for character in word):
        return 5 if letters else 4
    if not letters:
        return 6
    if not upper:
        return 0
    if upper == 1 and word[0].isupper():
        return 1
    return 2 if upper == letters else 3


@cache
def hash_features(word: str) -> tuple[int, ...]:
    """Returns the rows of the compact encoder's embedding table for a word."""
    lower = word.lower()
    features = (f"w{lower}", f"{lower}v", f"p{lower[:4]}", f"s{lower[-2:]}", f"t{lower[-3:]}", f"u{lower[-5:]}")
    return tuple(zlib.crc32(feature.encode()) % HASH_ROWS for feature in features)
