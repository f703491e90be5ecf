"""The htmx attributes of the review page's links and buttons. Each replaces the whole desk."""

from django import template
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag
def go(url: str) -> str:
    return format_html('href="{0}" hx-get="{0}" hx-params="none" hx-push-url="true"', url)


@register.simple_tag(takes_context=True)
def act(context: template.Context, action: str) -> str:
    url = reverse("act", args=[context["addressee"], action])
    return format_html('hx-post="{}{}"', url, context["listing"].position.query)
