from django import template
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(takes_context=True)
def nav_link(context: template.RequestContext, label: str, name: str, *other_names: str) -> str:
    """A link to the route `name`, marked as current on that page, below it, and on the other routes named."""
    url, request = reverse(name), context["request"]
    below = url != "/" and request.path.startswith(url.removesuffix("/") + "/")
    here = below or request.resolver_match.url_name in (name, *other_names)
    return format_html('<a href="{}"{}>{}</a>', url, " aria-current=page" if here else "", label)
