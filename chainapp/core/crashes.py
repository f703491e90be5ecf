"""Work on many documents goes on when the rules crash on one of them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

logger = logging.getLogger(__name__)

# Not those of the machine, such as a full disk, which would leave out every document.
FAULTS_IN_CODE = (ArithmeticError, AssertionError, AttributeError, LookupError, RuntimeError, TypeError, ValueError)


@contextmanager
def left_out_on_crash(text: str) -> Iterator[None]:
    try:
        yield
    except FAULTS_IN_CODE as error:
        logger.warning("Left out the document that begins %r, since reading it crashed: %r", text[:60], error)
