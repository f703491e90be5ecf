"""Errors whose message is written for the person who will read it."""


class UserError(Exception):
    """Something that the user can put right. It is shown without a traceback and never retried."""


class ServiceError(Exception):
    """A service could not do its work. The run records the cause and goes on without it."""
