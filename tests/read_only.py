"""Middleware for every test: a GET changes no account and no campaign."""

from django.db import connection

WRITES = ("INSERT", "UPDATE", "DELETE")
# Django's own page for a reset link moves the token from the address into the session.
# A page that waits for long work starts it.
ALLOWED = ('"django_session"', '"campaign_job"', '"campaign_piece"', '"django_tasks_')


def refuse_writes(execute, sql, *rest):
    assert not sql.startswith(WRITES) or any(each in sql for each in ALLOWED), f"A GET ran: {sql}"
    return execute(sql, *rest)


def gets_only_read(get_response):
    def middleware(request):
        if request.method not in ("GET", "HEAD"):
            return get_response(request)
        with connection.execute_wrapper(refuse_writes):
            return get_response(request)

    return middleware
