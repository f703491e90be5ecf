"""The default learner against simple baselines and the paper's learners, on the same reviews."""
