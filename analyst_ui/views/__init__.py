"""One module for each page or group of pages. Each lists its own routes in `urlpatterns`."""
