from django.contrib.auth import login
from django.db import IntegrityError, transaction
from django.http import HttpRequest

from accounts.forms import SignUpForm
from accounts.models import User


def sign_up(request: HttpRequest, form: SignUpForm) -> User:
    """Create the account that a valid form describes, and sign it in.

    Raises `IntegrityError` if someone else took the name after the form was checked.
    """
    try:
        with transaction.atomic():
            user = form.save()
    except IntegrityError:
        # A double tap sends the form twice, and the browser shows only the second answer.
        twin = User.objects.filter(username=form.instance.username).first()
        if twin is None or not twin.check_password(form.cleaned_data["password"]):
            raise
        user = twin
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    return user
