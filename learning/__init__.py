"""Learners, rewards and policy evaluation: NumPy, with no Django and no I/O."""
