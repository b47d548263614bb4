"""One member's requests take turns, so they cannot take every thread."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event, Semaphore

import httpx
import pytest
from django.http import HttpResponse
from django.urls import include, path

from tests.cast import UserFactory, client_for

begun, go_on = Semaphore(0), Event()


def long_work(request):
    begun.release()
    return HttpResponse(f"{request.POST['n']} {go_on.wait(30)}")


urlpatterns = [path("test/long", long_work), path("", include("aftermath.urls"))]
pytestmark = pytest.mark.urls(__name__)


def test_others_are_served_while_one_member_sends_long_work_from_many_devices(site):
    def send(session, method, path, n=0):
        headers = {"Cookie": f"sessionid={session}; csrftoken={'t' * 32}", "X-CSRFToken": "t" * 32}
        url = site.url + path
        return httpx.request(
            method, url, headers=headers, data={"n": n}, trust_env=False, timeout=20
        )

    member, other = UserFactory(), UserFactory()
    *devices, others = (
        client_for(user).cookies["sessionid"].value for user in [member] * 8 + [other]
    )
    with ThreadPoolExecutor(8) as threads:
        sent = [
            threads.submit(send, device, "POST", "/test/long", n)
            for n, device in enumerate(devices)
        ]
        try:
            assert begun.acquire(timeout=20)
            assert send(others, "GET", "/accounts/").status_code == 200
            assert not begun.acquire(timeout=0.2)
        finally:
            go_on.set()

    assert [page.result().text for page in sent] == [f"{n} True" for n in range(8)]
