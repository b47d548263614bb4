"""Recording a failed sign-in without anything that was typed."""

from typing import Any

from axes.handlers.database import AxesDatabaseHandler
from django.http import QueryDict


class FailuresWithoutForms(AxesDatabaseHandler):
    """Hides the form from django-axes, which would store it and mask only `password`."""

    def user_login_failed(
        self, sender: Any, credentials: dict[str, Any], request: Any = None, **kwargs: Any
    ) -> None:
        submitted = request.GET, request.POST
        request.GET = request.POST = QueryDict()
        try:
            super().user_login_failed(sender, credentials, request, **kwargs)
        finally:
            request.GET, request.POST = submitted
