"""The resource, the service interface, and the decision process that chains services."""
