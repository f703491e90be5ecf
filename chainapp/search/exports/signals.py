"""What exports need from the packages above them."""

from django.dispatch import Signal

# Sent with `documents` whose events are about to be named by their incidents, and have none yet.
incidents_needed = Signal()
