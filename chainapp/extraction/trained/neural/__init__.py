"""The transformers of the neural reader. Only `bert` and `tuning` import torch, which is in the `neural` extra."""
