from django.urls import include, path

PAGES = [
    "health",
]

urlpatterns = [path("", include(f"analyst_ui.views.{module}")) for module in PAGES]
