"""Variables that these topics bind or use in passing. Unlike those of `proofs.library.symbols`, they are not public."""

from proofs import variables

q, r = variables("q r", integer=True)
v, y = variables("v y")
xs, ys, zs = variables("x y z", indices=1)  # Sequences.
Cs, Ds = variables("C D", event=True, indices=1)

# Measurable functions of one number, of two, and of a sequence.
chi, eta = variables("chi eta", real_arguments=1)
theta = variables("theta", real_arguments=2)
G, H = variables("G H", sequence_arguments=1)
