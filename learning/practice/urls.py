from django.urls import path, re_path

from learning.practice import views

urlpatterns = [
    path("sing/", views.my_songs, name="my-songs"),
    path("sing/<int:pk>/", views.sing, name="sing"),
    re_path(r"^sing/(?P<pk>\d+)/attempts/(?P<key>[\w-]{1,64})/$", views.attempt, name="attempt"),
]
