"""What is kept of a failed sign-in: that it happened, and nothing that was typed."""

from typing import Any

from axes.handlers.database import AxesDatabaseHandler
from django.http import QueryDict


class FailuresWithoutForms(AxesDatabaseHandler):
    """django-axes stores the whole form, and masks only a field that is called `password`."""

    def user_login_failed(
        self, sender: Any, credentials: dict[str, Any], request: Any = None, **more: Any
    ) -> None:
        sent = request.GET, request.POST
        request.GET = request.POST = QueryDict()
        try:
            super().user_login_failed(sender, credentials, request, **more)
        finally:
            request.GET, request.POST = sent
