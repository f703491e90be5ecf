"""Events, the chain of services, what a desk stores, and how it learns from reviews."""
