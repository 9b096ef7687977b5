from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from learning.classes.views import classes, people

urlpatterns = [
    path("sign-in/", LoginView.as_view(template_name="classes/sign_in.html"), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("welcome/<str:token>/", people.accept_invitation, name="accept-invitation"),
    path("teachers/", people.teachers, name="teachers"),
    path("classes/", classes.classes, name="classes"),
    path("classes/<int:pk>/", classes.classroom, name="class"),
    path("classes/<int:pk>/assign/<int:version>/", classes.assign, name="assign"),
]
