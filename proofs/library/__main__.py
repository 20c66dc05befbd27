"""Bring the library's stored steps up to date: `python -m proofs.library`, or with `--fresh` for every topic."""

import argparse

from proofs.library._storing import update

parser = argparse.ArgumentParser("python -m proofs.library", description="Bring the stored steps up to date.")
parser.add_argument("--fresh", action="store_true", help="search again even where the stored steps still hold")
update(fresh=parser.parse_args().fresh)
