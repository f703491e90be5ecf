from django.urls import include, path

PAGES = [
    "health",
    "login",
    "account",
    "users",
    "adding",
    "sources",
]

urlpatterns = [path("", include(f"analyst_ui.views.{module}")) for module in PAGES]
