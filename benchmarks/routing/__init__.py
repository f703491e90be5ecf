"""What the learned chain saves against calling everything, and gains against any one chain."""
