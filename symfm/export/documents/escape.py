"""Users' text, made to stay text in LaTeX and in Markdown."""

import re
import unicodedata

from symfm.terms.glyphs import GREEK_LATEX


class Raw(str):
    """Markup that a template prints as it is."""

    __slots__ = ()


_MATH = {
    "−": "-", "±": r"\pm", "×": r"\times", "·": r"\cdot", "÷": r"\div", "≤": r"\le", "≥": r"\ge",
    "≠": r"\ne", "≈": r"\approx", "∞": r"\infty", "→": r"\to", "←": r"\leftarrow",
    "↑": r"\uparrow", "↓": r"\downarrow", "↔": r"\leftrightarrow", "⇒": r"\Rightarrow",
    "∈": r"\in", "√": r"\surd", "∂": r"\partial", "∑": r"\Sigma", "ℓ": r"\ell", "′": "'",
    "°": r"^\circ", "•": r"\bullet", "✓": r"\checkmark", "§": r"\mathsection", "<": "<", ">": ">",
    "|": "|", "£": r"\mathsterling", "«": r"\ll", "»": r"\gg", **GREEK_LATEX,
}  # fmt: skip
_TEX = {
    **{character: rf"\ensuremath{{{command}}}" for character, command in _MATH.items()},
    **{character: "\\" + character for character in "#$%&_{}"},
    "\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", '"': r"\texttt{\char34}",
    "`": r"\`{}", "[": "{[}", "]": "{]}", "*": "{*}", "–": "--", "—": "---", "‘": "{`}", "’": "'",
    "“": "``", "”": "''", "…": r"\dots{}", "\xa0": "~", "ß": r"\ss{}", "æ": r"\ae{}",
    "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}",
    "Ł": r"\L{}", "ı": r"\i{}", "¡": "!`", "¿": "?`",
}  # fmt: skip
# Each combining mark's accent command in text, and in mathematics where there is one.
_ACCENTS = {
    "\u0300": ("`", "grave"), "\u0301": ("'", "acute"), "\u0302": ("^", "hat"),
    "\u0303": ("~", "tilde"), "\u0304": ("=", "bar"), "\u0306": ("u", "breve"),
    "\u0307": (".", "dot"), "\u0308": ('"', "ddot"), "\u030a": ("r", ""), "\u030b": ("H", ""),
    "\u030c": ("v", "check"), "\u0323": ("d", ""), "\u0327": ("c", ""),
    "\u0332": ("b", "underline"),
}  # fmt: skip
# The AMS Cyrillic font comes with every TeX, but without an encoding: these are its positions.
_CYRILLIC = dict(
    zip(
        "АБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯІЄабвгдеёжзийклмнопрстуфхцчшщъыьэюяіє",
        b"ABVGDE\x13\x11ZI\x12KLMNOPRSTUFHCQXW_Y^\x03\x10\x17\x04\x05"
        b"abvgde\x1b\x19zi\x1aklmnoprstufhcqxw\x7fy~\x0b\x18\x1f\x0c\x0d",
        strict=True,
    )
)
_SCRIPTS = {"<sub>": r"\textsubscript", "<super>": r"\textsuperscript"}
_LETTER = re.compile("[^\u0300-\u036f][\u0300-\u036f]*|.", re.DOTALL)
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|$~&#]|^[-+=](?=\s|$)|(?<=^\d)[.)](?=\s)")


def tex_text(text: str) -> Raw:
    """LaTeX that prints the text under pdflatex; a character with no font shows its code point."""
    text = unicodedata.normalize("NFC", re.sub(r"[^\S\xa0]+", " ", text))
    pieces = (_tex_letter(letter) for letter in _LETTER.findall(text.replace("--", "-\u200c-")))
    return Raw("".join(pieces))


def markdown_text(text: str) -> Raw:
    return Raw(_MARKDOWN.sub(r"\\\g<0>", re.sub(r"[\s\x00-\x1f]+", " ", text)))


def _tex_letter(letter: str) -> str:
    if letter in _TEX:
        return _TEX[letter]
    if letter.isascii() and letter.isprintable():
        return letter
    if letter == "\u200c":
        return "{}"
    if letter in _CYRILLIC:
        return rf"\symfmcyrillic{{{_CYRILLIC[letter]}}}"
    if accented := _accented(*unicodedata.normalize("NFD", letter)):
        return accented
    if len(letter) == 1 and (plain := unicodedata.normalize("NFKC", letter)) != letter:
        script = _SCRIPTS.get(unicodedata.decomposition(letter).split()[0], "")
        return f"{script}{{{tex_text(plain)}}}"
    return "".join(rf"{{[}}U+{ord(character):04X}{{]}}\allowbreak{{}}" for character in letter)


def _accented(base: str, *marks: str) -> str | None:
    if not marks or not all(mark in _ACCENTS for mark in marks):
        return None
    latin = base.isascii() and base.isalpha()
    above = sum(unicodedata.combining(mark) == 230 for mark in marks)
    # Only mathematics can put one accent on top of another.
    if latin and above < 2:
        text = rf"\{base}" if base in "ij" and above else base
        for mark in marks:
            text = rf"\{_ACCENTS[mark][0]}{{{text}}}"
        return text
    if (latin or base in _MATH) and all(_ACCENTS[mark][1] for mark in marks):
        text = _MATH.get(base, rf"\mathrm{{{base}}}")
        for mark in marks:
            text = rf"\{_ACCENTS[mark][1]}{{{text}}}"
        return rf"\ensuremath{{{text}}}"
    return None
