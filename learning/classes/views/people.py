"""How each kind of person gets an account."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from learning.classes.access import SignedIn, for_admins
from learning.classes.forms import JoinForm, StaffAccountForm
from learning.classes.models import INVITATION_DAYS, Invitation, Role, User


def join(request: HttpRequest) -> HttpResponse:
    form = JoinForm(request.POST or None)
    if form.is_valid() and not form.stranger and (student := form.student()):
        login(request, student)
        request.session.set_expiry(0)  # classroom devices are shared
        return redirect("home")
    needs_admin = not User.objects.filter(role=Role.ADMIN).exists()
    return render(request, "classes/join.html", {"form": form, "needs_admin": needs_admin})


@login_not_required
@transaction.atomic
def accept_invitation(request: HttpRequest, token: str) -> HttpResponse:
    invitation = Invitation.open_with(token)
    if invitation is None:
        return render(request, "classes/invitation_used.html", status=404)
    form = StaffAccountForm(request.POST or None)
    if not form.is_valid():
        return render(request, "classes/new_account.html", {"form": form, "role": invitation.role})
    data = form.cleaned_data
    user = User.objects.register(data["username"], data["name"], invitation.role, data["password"])
    invitation.delete()
    login(request, user)
    return redirect("home")


@for_admins
def teachers(request: SignedIn) -> HttpResponse:
    link = None
    if request.method == "POST":
        token = Invitation.issue(Role.TEACHER)
        link = request.build_absolute_uri(reverse("accept-invitation", args=[token]))
    staff = User.objects.exclude(role=Role.STUDENT).order_by("name")
    context = {"staff": staff, "link": link, "days": INVITATION_DAYS}
    return render(request, "classes/teachers.html", context)
