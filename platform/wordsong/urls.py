from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import include, path

from learning.classes.views.people import join


@login_not_required
def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return join(request)
    return redirect("songs" if request.user.teaches else "my-songs")


urlpatterns = [
    path("", home, name="home"),
    path("", include("learning.classes.urls")),
    path("", include("learning.songs.urls")),
    path("", include("learning.practice.urls")),
]
