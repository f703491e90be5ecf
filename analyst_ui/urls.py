from django.urls import include, path

PAGES = [
    "health",
    "login",
    "account",
    "users",
    "review",
    "events",
    "map",
    "timeline",
    "export",
    "actors",
    "api",
    "adding",
    "sources",
    "policy",
    "policy_controls",
    "why",
]

urlpatterns = [path("", include(f"analyst_ui.views.{module}")) for module in PAGES]
