from django.urls import include, path

PAGES = [
    "health",
    "login",
    "account",
    "users",
    "events",
    "map",
    "timeline",
    "export",
    "actors",
    "api",
    "adding",
    "sources",
]

urlpatterns = [path("", include(f"analyst_ui.views.{module}")) for module in PAGES]
