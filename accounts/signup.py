from datetime import timedelta
from ipaddress import ip_network

from django.contrib.auth import login
from django.db import IntegrityError, transaction
from django.http import HttpRequest

from accounts.allowances import spend
from accounts.forms import SignUpForm
from accounts.models import User

UNINVITED_PER_HOUR = 10
INVITED_PER_HOUR = 50
"""A whole club may join at once, from one address."""
TOO_MANY = "Too many accounts have been made from this network. Try again in an hour."


def within_sign_up_limit(request: HttpRequest, form: SignUpForm, *, invited: bool) -> bool:
    """Count a sign-up against its IP address. Past the limit, fail the form and return False."""
    address = request.META["REMOTE_ADDR"]
    if ":" in address and "." not in address:
        address = ip_network((address, 64), strict=False)  # A household has a whole IPv6 /64.
    most = INVITED_PER_HOUR if invited else UNINVITED_PER_HOUR
    if not spend(f"{most} sign-ups from {address}", most=most, per=timedelta(hours=1)):
        form.add_error(None, TOO_MANY)
    return form.is_valid()


def sign_up(request: HttpRequest, form: SignUpForm) -> User:
    """Create the account that a valid form describes, and sign it in.

    Raises `IntegrityError` if someone else took the name after the form was checked.
    """
    try:
        with transaction.atomic():
            user = form.save()
    except IntegrityError:
        # A double tap sends the form twice, and the browser shows only the second answer.
        existing = User.objects.filter(username=form.instance.username).first()
        if existing is None or not existing.check_password(form.cleaned_data["password"]):
            raise
        user = existing
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    return user
