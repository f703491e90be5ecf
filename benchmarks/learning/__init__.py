"""The default learner against the paper's, on the same reviews."""
