import pytest

from proofs.language.parsing import ReadingError, parse_claim


@pytest.mark.parametrize("typed", ["x² ³ > 0", "x²^3 > 0", "x²**3 > 0", "e⁻ˣ² <= 1"])
def test_a_power_of_a_power_needs_brackets(typed):
    with pytest.raises(ReadingError, match="power of a power"):
        parse_claim(typed)


def test_other_raised_characters_are_read():
    assert str(parse_claim("e^x² + e²ˣ + (x²)³ > x¹⁰ y2")) == "exp(x²) + exp(2·x) + (x²)³ > x^10·y_2"
