"""Remakes the report's font from Latin Modern Math, which Debian's fonts-lmodern has.

python tools/subset_font.py /usr/share/texmf/fonts/opentype/public/lm-math/latinmodern-math.otf
"""

import sys
from pathlib import Path

from fontTools import subset

SUBSET = Path(__file__).parents[1] / "proofs" / "reporting" / "font" / "math.woff2"
NAME = "BanditproofMath"  # The licence asks that a changed font be renamed.
CHARACTERS = [
    "20-17F, 300-3FF, 2000-206F",  # Latin, accents, Greek and punctuation.
    "2100-214F, 2190-21FF, 2200-23FF, 27E6-27EF",  # Letter-like symbols, arrows, operators and brackets.
    "1D434-1D467, 1D6A4-1D6A5, 1D6E2-1D71B",  # The italics, to which a browser maps a variable's letter.
]


def main(original: str) -> None:
    # The MATH table stays, with the larger sizes and the parts of each symbol. `ssty` has the shapes for exponents.
    options = subset.Options(flavor="woff2", layout_features=["ssty"], hinting=False, desubroutinize=True)
    font = subset.load_font(original, options)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(",".join(CHARACTERS)))
    subsetter.subset(font)
    for record in font["name"].names:
        if record.nameID in (1, 4, 6):  # The family, the full name and the PostScript name.
            record.string = NAME
    outlines = font["CFF "].cff
    outlines.fontNames[0] = outlines[0].FullName = outlines[0].FamilyName = NAME
    subset.save_font(font, SUBSET, options)


if __name__ == "__main__":
    main(sys.argv[1])
