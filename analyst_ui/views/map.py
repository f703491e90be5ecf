"""The map. The page shades countries, and its script asks for the marks in view as the map moves."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path

from analyst_ui.access import VIEWER, require
from analyst_ui.filtering import filtered_page
from chainapp.nlp.places.countries import country_name
from chainapp.search.filters import EventFilter, FilterError
from chainapp.search.geography import CLOSEST_ZOOM, extent, marks
from chainapp.search.marks import Box


class ViewForm(forms.Form):
    zoom = forms.IntegerField(min_value=0, max_value=20)
    south = forms.FloatField()
    west = forms.FloatField()
    north = forms.FloatField()
    east = forms.FloatField()


def map_page(request: HttpRequest) -> HttpResponse:
    user = require(request, VIEWER)

    def results(wanted: EventFilter) -> dict[str, Any]:
        found = extent(wanted, exact="exact" in request.GET)
        shaded = {country.code: round(country.unplaced) for country in found.countries if country.unplaced}
        return {
            "overview": found,
            "countries": [(country_name(country.code), country) for country in found.countries],
            "drawing": {"box": found.box, "shaded": shaded, "estimated": found.estimated, "closest": CLOSEST_ZOOM},
        }

    return filtered_page(request, user, "finding/map.html", results)


def map_marks(request: HttpRequest) -> HttpResponse:
    require(request, VIEWER)
    form = ViewForm(request.GET)
    if not form.is_valid():
        return JsonResponse({"errors": form.errors}, status=422)
    try:
        wanted = EventFilter.from_params(request.GET)
    except FilterError as error:
        return JsonResponse({"errors": {error.field: [str(error)]}}, status=422)
    zoom = form.cleaned_data.pop("zoom")
    found, estimated = marks(wanted, Box(**form.cleaned_data), zoom, exact="exact" in request.GET)
    return JsonResponse({"marks": [vars(mark) | {"mark": mark.mark} for mark in found], "estimated": estimated})


urlpatterns = [path("map", map_page, name="map"), path("map/marks", map_marks, name="map_marks")]
