"""The default learner. It sees every chain's reward on each reviewed document, so it needs no exploration."""
