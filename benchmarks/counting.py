"""`aftermath`, with each request's queries counted inside the server. It is never timed."""

from django.conf import settings
from django.db import connection, reset_queries
from django.http import HttpRequest, HttpResponseBase
from django.test.utils import CaptureQueriesContext

from aftermath.cli import main
from aftermath.server.middleware import Handler


def count_queries(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        reset_queries()
        with CaptureQueriesContext(connection) as queries:
            response = get_response(request)
        response["X-Queries"] = len(queries)
        return response

    return middleware


if __name__ == "__main__":
    settings.MIDDLEWARE.insert(0, "benchmarks.counting.count_queries")
    main()
