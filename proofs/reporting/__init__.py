"""The report: one page with every statement and its proof, and the figures that go with it. Private."""
