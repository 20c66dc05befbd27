"""How much the parser takes on, and how it refuses."""

MAX_LENGTH = 10_000  # Characters, in a claim and its givens together.
MAX_NESTING = 40  # Brackets, powers and functions inside one another.
MAX_DEPTH = 150  # Operations on the longest path through a term, where a sum of n parts counts n.
MAX_SIZE = 20_000  # Operations in a term.
MAX_CALLS = 20  # Different values of unknown functions.
MAX_DIGITS = 1_000  # In a numeral's numerator or denominator.


class ReadingError(ValueError):
    """A claim cannot be read, or could be read in more than one way."""
