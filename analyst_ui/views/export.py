"""Downloading the events of a filter."""

import codecs
from itertools import chain

from django.http import Http404, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.urls import path
from django.utils import timezone
from django.utils.http import content_disposition_header

from analyst_ui.access import VIEWER, require
from analyst_ui.filtering import filtered_page
from chainapp.review.exporting import record_export
from chainapp.search.exports.formats import CSV, FORMATS
from chainapp.search.filters import EventFilter, FilterError


def export(request: HttpRequest, name: str) -> HttpResponseBase:
    user = require(request, VIEWER)
    if not (chosen := FORMATS.get(name)):
        raise Http404
    try:
        wanted = EventFilter.from_params(request.GET)
    except FilterError:
        return filtered_page(request, user, "finding/page.html", lambda wanted: {})  # says why, beside the field
    # Only the list posts, as only it shows events. It showed others if the filter was changed after it was drawn.
    was_listed = request.POST.get("listed", wanted.query_string()) == wanted.query_string()
    if request.method == "POST" and was_listed and user.is_analyst:
        record_export(user, wanted)
    mark = [codecs.BOM_UTF8] if chosen.media_type == CSV else []  # without it Excel garbles accents
    disposition = content_disposition_header(True, f"events-{timezone.localdate()}{chosen.suffix}")
    headers = {"Content-Type": chosen.media_type, "Content-Disposition": disposition}
    return StreamingHttpResponse(chain(mark, chosen.write(wanted)), headers=headers)


urlpatterns = [path("export/<slug:name>", export, name="export")]
