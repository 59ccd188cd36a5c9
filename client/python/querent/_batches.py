"""Turns a batch of any size, or an automaton, into the members of requests, in the wire's compact forms.

A whole batch is checked before any of it is sent, so a mistake in its last query costs nothing.
"""

from __future__ import annotations

import string
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, chain, islice, product
from typing import Any, Union

from .errors import BadQuery

Vector = Union[str, Sequence[int]]
Word = Sequence[str]
Point = Union[Vector, Word]

Part = tuple[str, int]
"""The members of one request, and how many queries they hold."""

MOST_QUERIES = 1 << 16
"""The protocol's limit on one request."""

_PART_BYTES = 1 << 20
_DIGITS = string.digits + string.ascii_letters + "-_"
_BIT_CHARACTERS: dict[object, str] = {0: "0", 1: "1", "0": "0", "1": "1"}


def _split(items: list[str]) -> list[list[str]]:
    if len(items) <= MOST_QUERIES and sum(map(len, items)) <= _PART_BYTES:
        return [items] if items else []
    ends = [0, *accumulate(map(len, items))]
    parts = []
    start = 0
    while start < len(items):
        fitting = bisect_right(ends, ends[start] + _PART_BYTES) - 1 - start
        parts.append(items[start : start + max(1, min(fitting, MOST_QUERIES))])
        start += len(parts[-1])
    return parts


def _numerals(count: int) -> Iterator[str]:
    """0 to count - 1 in the wire's base-64 digits, all of one width."""
    width = max(1, ((count - 1).bit_length() + 5) // 6)
    return map("".join, islice(product(_DIGITS, repeat=width), count))


def _terminated(member: str, items: list[str]) -> list[Part]:
    return [(f'"{member}":"{".".join(part)}."', len(part)) for part in _split(items)]


def _are_bits(text: str) -> bool:
    return text.isascii() and not text.encode().translate(None, b"01")


def bits_text(x: Iterable[object], place: str) -> str:
    try:
        text = x if isinstance(x, str) else "".join(map(_BIT_CHARACTERS.__getitem__, x))
    except (KeyError, TypeError):
        raise BadQuery(f"{place} must be a string or a sequence of 0s and 1s") from None
    if not _are_bits(text):
        raise BadQuery(f"{place} has something other than 0 or 1")
    return text


def vector_text(x: Point, n: int, place: str) -> str:
    text = bits_text(x, place)
    if len(text) != n:
        raise BadQuery(f"{place} has {len(text)} bits; this target has {n}")
    return text


def vector_parts(xs: list[Point], n: int) -> list[Part]:
    padding = "0" * (-n % 8)
    try:
        bits = padding.join(xs)  # type: ignore[arg-type]
        plain = set(map(len, xs)) == {n} and _are_bits(bits)
    except TypeError:
        plain = False
    if not plain:
        bits = padding.join(vector_text(x, n, f"xs[{i}]") for i, x in enumerate(xs))
    # Reversed, the batch is one number whose bytes, lowest first, are the packed form.
    size = (n + 7) // 8
    packed = int(bits[::-1] or "0", 2).to_bytes(size * len(xs), "little")
    step = size * min(MOST_QUERIES, _PART_BYTES // size)
    pieces = (packed[start : start + step] for start in range(0, len(packed), step))
    return [(f'"packed":"{piece.hex()}"', len(piece) // size) for piece in pieces]


class WordPacker:
    def __init__(self, alphabet: Sequence[str]) -> None:
        codes = list(_numerals(len(alphabet)))
        self._code_of = dict(zip(alphabet, codes)).__getitem__
        self._single_characters = all(len(symbol) == 1 for symbol in alphabet)
        # No symbol is NUL, so that can end each word of a batch that is joined into one string.
        characters = {"\0": ".", **dict(zip(alphabet, codes))} if self._single_characters else {}
        self._spell = str.maketrans(characters)
        self._erase = dict.fromkeys(self._spell)

    def pack(self, word: Point, place: str, position: int = 0) -> str:
        """`place` names the word in an error, with {} for its position."""
        if not self._single_characters and isinstance(word, str) and word:
            problem = "must be a sequence of symbols, since some have several characters"
        else:
            try:
                return "".join(map(self._code_of, word))  # type: ignore[arg-type]
            except KeyError as missing:
                problem = f"has the symbol {missing}, which is not in the alphabet"
            except TypeError:
                problem = "must be a sequence of symbols"
        raise BadQuery(f"{place.format(position)} {problem}")

    def _pack_strings(self, words: list[Point]) -> list[str] | None:
        """The same as `pack` for each, at the speed of str.translate; None unless all are valid strings."""
        try:
            text = "\0".join(words)  # type: ignore[arg-type]
        except TypeError:
            return None
        packed = text.translate(self._spell).split(".")
        return packed if len(packed) == len(words) and not text.translate(self._erase) else None

    def parts(self, words: list[Point]) -> list[Part]:
        packed = self._pack_strings(words) or [self.pack(word, "xs[{}]", i) for i, word in enumerate(words)]
        return _terminated("packed", packed)


@lru_cache(maxsize=1)
def _literal_codes(n: int) -> dict[int, str]:
    return dict(zip((sign * v for v in range(1, n + 1) for sign in (1, -1)), _numerals(2 * n)))


def set_parts(sets: Iterable[Iterable[int]], n: int, place: str = "sets[{}]") -> list[Part]:
    """`place` names a set in an error, with {} for its position."""
    code_of = _literal_codes(n).__getitem__
    packed: list[str] = []
    for literals in sets:
        try:
            packed.append("".join(map(code_of, literals)))
        except (KeyError, TypeError):
            problem = f"must hold whole numbers from 1 to {n}, or their negatives"
            raise BadQuery(f"{place.format(len(packed))} {problem}") from None
    return _terminated("sets", packed)


def packed_automaton(dfa: Mapping[str, Any], symbols: int) -> dict[str, Any]:
    """One that is amiss stays as it is, for the server to name the fault."""
    try:
        rows, accept = dfa["delta"], dfa["accept"]
        code_of = dict(enumerate(_numerals(len(rows))))
        accepting = set(accept)
        # A dict for a row, or a flag for each state in `accept`, would be misread.
        plain = {type(rows), type(accept), *map(type, rows)} <= {list, tuple} and {*map(type, accept)} <= {
            int
        }
        if plain and set(map(len, rows)) == {symbols} and accepting <= code_of.keys():
            return {
                **dfa,
                "accept": "".join(["1" if state in accepting else "0" for state in code_of]),
                "delta": "".join(map(code_of.__getitem__, chain.from_iterable(rows))),
            }
    except (KeyError, TypeError):
        pass
    return dict(dfa)
