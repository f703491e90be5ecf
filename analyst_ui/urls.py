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
    "sheets",
    "originals",
    "sources",
    "feeds",
    "policy",
    "policy_controls",
    "why",
    "upkeep",
    "codebook",
    "types",
]

handler400 = "analyst_ui.errors.bad_request"
handler404 = "analyst_ui.errors.not_found"
handler500 = "analyst_ui.errors.server_error"
urlpatterns = [path("", include(f"analyst_ui.views.{module}")) for module in PAGES]
