# /// script
# requires-python = ">=3.11"
# dependencies = ["numpy", "torch>=2.13", "transformers>=5"]
# ///
"""Trains the builtin distiller's models, or those that are named, and rewrites their weights.

uv run --script services/training/train.py [--resume] [sentence] [voice] [screen] [pair] [support]

--resume goes on from the present weights and runs only the last, gentler rounds.
"""

import importlib
import random
import sys

import torch

if __name__ == "__main__":
    torch.set_num_threads(1)
    names = [argument for argument in sys.argv[1:] if argument != "--resume"]
    for name in names or ("sentence", "voice", "screen", "pair", "support"):
        random.seed(0)
        torch.manual_seed(0)
        importlib.import_module(f"{name}_model").train(resume="--resume" in sys.argv)
