"""`show`: a checked statement as text or as LaTeX. Private."""
