"""Middleware for every test: a GET changes no account and no campaign."""

from django.db import connection
from django.urls import Resolver404, resolve

from campaign.models import Campaign, Notice

WRITES = ("INSERT", "UPDATE", "DELETE")
# Django's own page for a reset link moves the token from the address into the session.
# A page that waits for long work starts it.
ALLOWED = ('"django_session"', '"campaign_job"', '"campaign_piece"', '"django_tasks_')
PREVIEWS = ("void_entry", "void_step", "void_battle", "delete_battle")
"""These pages make their change, and must roll it back."""


def refuse_writes(execute, sql, *rest):
    assert not sql.startswith(WRITES) or any(allowed in sql for allowed in ALLOWED), (
        f"A GET ran: {sql}"
    )
    return execute(sql, *rest)


def is_a_preview(request):
    try:
        return resolve(request.path_info).url_name in PREVIEWS
    except Resolver404:
        return False


def traces():
    return set(Campaign.objects.values_list("pk", "revision")), Notice.objects.count()


def gets_only_read(get_response):
    def middleware(request):
        if request.method not in ("GET", "HEAD"):
            return get_response(request)
        if is_a_preview(request):
            before, response = traces(), get_response(request)
            assert traces() == before, "A preview was not rolled back"
            return response
        with connection.execute_wrapper(refuse_writes):
            return get_response(request)

    return middleware
