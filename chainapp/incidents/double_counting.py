"""Whether a total of incidents may count one occurrence twice."""

from chainapp.incidents.suggestions import open_suggestions
from chainapp.models import Job, Report
from chainapp.search.filters import EventFilter
from chainapp.search.paging import COUNT_UP_TO


def may_count_twice(wanted: EventFilter) -> bool:
    """Whether two of a filter's incidents are a doubtful match, or one is still to be grouped.

    For a filter too broad to check in the time of a page, any doubt on the desk counts.
    """
    waiting = Job.objects.filter(kind="group")
    if not (open_suggestions().exists() or waiting.exists()):
        return False
    events = list(wanted.events().values_list("pk", flat=True)[: COUNT_UP_TO + 1])
    if len(events) > COUNT_UP_TO:
        return True
    incidents = list(Report.objects.filter(event__in=events).values_list("incident", flat=True))
    doubts = open_suggestions().filter(report__incident__in=incidents, other__incident__in=incidents)
    return (len(incidents) < len(events) or doubts.exists()) and len(events) > 1
