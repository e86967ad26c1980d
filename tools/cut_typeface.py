"""Cuts the figures' typeface from matplotlib's DejaVu Sans. Run it after a change to LETTERS.

Each PDF embeds the letters that it uses. Picking them from DejaVu's 6,000 takes as long as drawing does.
"""

import shutil
from pathlib import Path

import matplotlib
from fontTools import subset

from bioclocks.figures.fonts import SLIM, SLIM_FOLDER

LETTERS = [
    *range(0x20, 0x7F),
    *range(0xA0, 0x100),
    *map(ord, "αβγδθκλμρσχΔΣ–—‘’“”†‡•…‰′⁰⁴⁵⁶⁷⁸⁹⁻₀₁₂ₙ→−≈≠≤≥│┊╎"),
]
SOURCE = Path(matplotlib.get_data_path()) / "fonts/ttf"

for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"):
    # The old kerning table has the same pairs as GPOS, and is far quicker to read.
    options = subset.Options(legacy_kern=True, glyph_names=True, notdef_outline=True)
    options.drop_tables += ["FFTM", "GDEF", "GPOS", "GSUB", "MATH"]
    font = subset.load_font(SOURCE / name, options)
    cutter = subset.Subsetter(options)
    cutter.populate(unicodes=LETTERS)
    cutter.subset(font)
    for record in font["name"].names:
        # The PostScript name (6) stays, so that a program which edits the PDF asks for DejaVu Sans.
        if record.nameID in (1, 3, 4, 16):
            record.string = str(record).replace("DejaVu Sans", SLIM)
    font.save(SLIM_FOLDER / name)
shutil.copy(SOURCE / "LICENSE_DEJAVU", SLIM_FOLDER / "LICENSE")
