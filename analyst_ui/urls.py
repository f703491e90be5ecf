from django.urls import include, path

PAGES = [
    "health",
    "login",
    "account",
    "users",
    "review",
    "events",
    "incidents",
    "map",
    "timeline",
    "export",
    "actors",
    "ask",
    "api",
    "adding",
    "originals",
    "sources",
    "policy",
    "policy_controls",
    "why",
    "upkeep",
    "types",
]

handler500 = "analyst_ui.errors.server_error"
urlpatterns = [path("", include(f"analyst_ui.views.{module}")) for module in PAGES]
