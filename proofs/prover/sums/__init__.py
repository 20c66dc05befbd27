"""Proofs about finite sums, products and factorials. Each method reduces its goal to goals without them."""
