"""Case and accent folding that keeps every character at its offset."""

import unicodedata

import numpy as np

_FOLDED_BELOW = 0x2200  # alphabets and punctuation; scripts above have no case or accents
_PLAIN = dict(zip("øłđıßæœ–—‐‑‒−’‘“”", "oldisao------''\"\"", strict=True))


def _fold_character(character: str) -> str:
    base = unicodedata.normalize("NFD", character)[0].lower()[0]
    return _PLAIN.get(base, base)


_FOLDED = [_fold_character(chr(code)) for code in range(_FOLDED_BELOW)]
_FOLD = np.arange(0x10000, dtype="<u4")
_FOLD[:_FOLDED_BELOW] = [ord(each) for each in _FOLDED]
_WORDS = _FOLD.copy()
_WORDS[:_FOLDED_BELOW] = [ord(each if each.isalnum() else " ") for each in _FOLDED]
for _first, _last in ((_FOLDED_BELOW, 0x2BFF), (0x3000, 0x3003), (0xE000, 0xF8FF), (0xFE00, 0xFF0F), (0xFF1A, 0xFF20)):
    _WORDS[_first : _last + 1] = 32  # symbols, icons and full-width punctuation
_WORDS[-1] = 32
_ASCII_WORDS = bytes(_WORDS[:256].astype("u1"))


def fold(text: str) -> str:
    """
    >>> fold("São Paulo – MARÇO")
    'sao paulo - marco'
    """
    return text.lower() if text.isascii() else _translate(text, _FOLD)


def words(text: str) -> str:
    """
    >>> words("Camera-ready: été")
    'camera ready  ete'
    """
    return text.encode().translate(_ASCII_WORDS).decode() if text.isascii() else _translate(text, _WORDS)


def plain_words(text: str) -> str:
    """The folded words of a text with one space between them, by which phrases are compared.

    >>> plain_words(" Camera-ready: été")
    'camera ready ete'
    """
    return " ".join(words(text).split())


def _translate(text: str, table: np.ndarray) -> str:
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), dtype="<u4")
    return table.take(codes, mode="clip").tobytes().decode("utf-32-le")
