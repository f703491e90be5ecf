"""Downloading the events of a filter."""

import codecs
from itertools import chain

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.urls import path
from django.utils import timezone
from django.utils.http import content_disposition_header

from analyst_ui.access import VIEWER, require
from chainapp.review.exporting import record_export
from chainapp.search.exports.formats import CSV, FORMATS
from chainapp.search.filters import EventFilter, FilterError


def export(request: HttpRequest, name: str) -> HttpResponseBase:
    user = require(request, VIEWER)
    if not (chosen := FORMATS.get(name)):
        raise Http404
    try:
        wanted = EventFilter.from_params(request.GET)
    except FilterError as error:
        return HttpResponse(str(error), content_type="text/plain; charset=utf-8", status=422)
    if request.method == "POST" and user.is_analyst:  # only the list posts, as only it shows events
        record_export(user, wanted)
    mark = [codecs.BOM_UTF8] if chosen.media_type == CSV else []  # without it Excel garbles accents
    disposition = content_disposition_header(True, f"events-{timezone.localdate()}{chosen.suffix}")
    headers = {"Content-Type": chosen.media_type, "Content-Disposition": disposition}
    return StreamingHttpResponse(chain(mark, chosen.write(wanted)), headers=headers)


urlpatterns = [path("export/<slug:name>", export, name="export")]
