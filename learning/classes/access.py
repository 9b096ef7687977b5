"""Which role may open a view. Which rows it may then see is stated beside each model."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers

from learning.classes.models import Role, User


class SignedIn(HttpRequest):
    """LoginRequiredMiddleware lets no other kind of request reach a view."""

    user: User


View = Callable[..., HttpResponse]


def _only(*roles: Role) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: SignedIn, **route: Any) -> HttpResponse:
            if request.user.role not in roles:
                raise PermissionDenied
            return view(request, **route)

        return guarded

    return decorate


for_admins = _only(Role.ADMIN)
for_teachers = _only(Role.ADMIN, Role.TEACHER)
for_students = _only(Role.STUDENT)


def never_store_private_pages(get_response: View) -> View:
    """Middleware. On a shared device, Back must not show the last person's pages."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if request.user.is_authenticated:
            add_never_cache_headers(response)
        return response

    return respond
