"""The figures' font, and others for users' own labels in scripts that it lacks."""

import unicodedata
import warnings
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from matplotlib import font_manager

USUAL = "DejaVu Sans"
# Its commonest letters alone, which a PDF embeds many times faster. tools/cut_typeface.py makes the files.
SLIM, SLIM_FOLDER = "DejaVu Sans Slim", Path(__file__).with_name("typeface")
# A font can be damaged, or gone since it was listed.
_UNREADABLE = (OSError, RuntimeError, ValueError)

for _file in sorted(SLIM_FOLDER.glob("*.ttf")):
    font_manager.fontManager.addfont(_file)


def fonts_for(texts: Iterable[str]) -> tuple[list[str], dict[int, str]]:
    """The installed families that between them draw `texts`, and a spelling for what none can draw."""
    wanted = {ord(letter) for text in texts for letter in text if letter.isprintable()}
    if wanted <= _drawn_by(SLIM):
        return [SLIM], {}
    families, lacking = [USUAL], wanted - _drawn_by(USUAL)
    for family in _installed() if lacking else []:
        if lacking and (found := lacking & _drawn_by(family)):
            families.append(family)
            lacking -= found
    if lacking:
        warnings.warn(
            f"No installed font has '{''.join(map(chr, sorted(lacking)))[:20]}', so figures spell them out. "
            "Install one, such as Noto Sans CJK, and draw them again.",
            stacklevel=2,
        )
    return families, {code: _spelled(chr(code)) for code in lacking}


def _installed() -> list[str]:
    """Sans families first. Matplotlib's own list lacks any font that was installed after its first use."""
    manager = font_manager.fontManager
    for path in sorted(set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}):
        with suppress(*_UNREADABLE):
            manager.addfont(path)
    regular = {font.name for font in manager.ttflist if font.stretch == "normal" and font.weight == 400}
    # Last Resort has a box for every character.
    names = {name for name in regular if "Last Resort" not in name}
    return sorted(names, key=lambda name: ("Sans" not in name, name))


def _drawn_by(family: str) -> set[int]:
    with suppress(*_UNREADABLE):
        path = font_manager.findfont(font_manager.FontProperties(family=[family]), fallback_to_default=False)
        return set(font_manager.get_font(path).get_charmap())
    return set()


def _spelled(letter: str) -> str:
    """Unicode names a Korean or kana syllable by its sound."""
    name = unicodedata.name(letter, "")
    if name.startswith(("HANGUL SYLLABLE", "HIRAGANA LETTER", "KATAKANA LETTER")):
        return name.split()[-1].lower()
    return f"[U+{ord(letter):04X}]"
