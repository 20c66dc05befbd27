"""The stages that each policy is put through, and how its faults are named."""
