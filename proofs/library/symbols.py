"""The library's variables. A name means the same thing in every theorem, since `.at` and `.evaluate` take it."""

from proofs import variables

# Arms, rounds and samples count from 1.
k, m, n, best = variables("k m n best", integer=True)  # Arms, pulls of each while exploring, the horizon, a best arm.
i, j, s, t = variables("i j s t", integer=True)
a, b, c, u, x, lam, eps, delta, sigma, tau, mu, Delta = variables("a b c u x lam eps delta sigma tau mu Delta")

m_0 = variables("m_0")  # A real number of pulls, before rounding.

p = variables("p")  # A probability.

X, Y, Z = variables("X Y Z", random=True)
B, C = variables("B C", event=True)

# Families. One that shares its name with a single variable above ends in s.
f, g, cs, mus, sigmas = variables("f g c mu sigma", indices=1)
Xs = variables("X", random=True, indices=1)
Bs = variables("B", event=True, indices=1)
h, w = variables("h w", indices=2)

R = variables("R", random=True, indices=2)  # R(i, j) is the j-th reward of arm i.
A = variables("A", integer=True, random=True, indices=1)  # A(t) is the arm played in round t.

# Any measurable function of a value, which may also depend on the value's place in a sequence or in the table.
phi = variables("phi", indices=1, real_arguments=1)
psi = variables("psi", indices=2, real_arguments=1)

# The adaptive theory.
Zs = variables("Z", random=True, indices=1)  # Z(t) is what is seen at time t. Those with t ≤ 0 are a policy's seeds.
M = variables("M", random=True, indices=1)  # A process.
W = variables("W", random=True)  # A weight.
N = variables("N", integer=True, random=True)  # A stopping time.
F = variables("F", sequence_arguments=1)  # Any measurable function of a whole sequence.
Alive = variables("Alive", event=True, indices=2)  # Alive(i, s) says that arm i may have its s-th pull.
d, ds = variables("d"), variables("d", indices=1)  # Bounds on divergences.

# Lower bounds run one policy on several bandits.
rule = variables("rule", integer=True, indices=1, sequence_arguments=1)  # rule(t, x) is its arm after the history x.
Ns, Ns_2 = variables("N N_2", random=True, indices=1)  # N(i) has the law of arm i; N_2(i), in a second bandit.
Zs_2 = variables("Z_2", random=True, indices=1)  # The history in that second bandit.
V = variables("V", random=True, indices=2)  # V(r, t) is entry t of the history in the r-th of many.
