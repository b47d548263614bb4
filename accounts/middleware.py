from collections.abc import Callable
from typing import Any, cast

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from accounts.models import User


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    """Every view needs a signed-in user, unless it is marked `login_not_required`."""

    def process_view(
        self,
        request: HttpRequest,
        view_func: Callable[..., HttpResponseBase],
        view_args: tuple[Any, ...],
        view_kwargs: dict[str, Any],
    ) -> HttpResponseBase | None:
        if not getattr(view_func, "login_required", True) or request.user.is_authenticated:
            return None
        if request.headers.get("HX-Request") == "true":
            # htmx would follow a redirect, and swap the sign-in page into the middle of this one.
            return HttpResponse("Sign in again to carry on.", content_type="text/plain", status=401)
        return super().process_view(request, view_func, view_args, view_kwargs)


def current_user(request: HttpRequest) -> User:
    """The request's user, who is never anonymous behind `SignInRequiredMiddleware`."""
    return cast(User, request.user)
