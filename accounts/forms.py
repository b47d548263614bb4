from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth import password_validation
from django.http import HttpRequest

from accounts.models import USERNAME_TAKEN, User
from accounts.names import is_reserved, tidy_name
from accounts.throttle import check_current_password


class AccountNameField(auth_forms.UsernameField):
    def to_python(self, value: Any) -> str:
        return tidy_name(super().to_python(value) or "")


def _new_password_field(label: str) -> forms.CharField:
    return forms.CharField(
        label=label,
        help_text="At least 8 characters.",
        max_length=200,
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )


class SignUpForm(forms.ModelForm):  # type: ignore[type-arg]
    password = _new_password_field("Password")

    field_order = ["username", "password", "email"]

    class Meta:
        model = User
        fields = ["username", "email"]
        field_classes = {"username": AccountNameField}
        labels = {"username": "Your name", "email": "Email (optional)"}
        help_texts = {
            "username": "What the other players call you, such as Big Dave. You sign in with it.",
            "email": "Only for password resets and offers that wait for you.",
        }

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if is_reserved(username) or User.objects.called(username).exists():
            raise forms.ValidationError(USERNAME_TAKEN)
        return username

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        newcomer = User(username=self.cleaned_data.get("username", ""))
        password_validation.validate_password(password, newcomer)
        return password

    def save(self, commit: bool = True) -> User:
        self.instance.set_password(self.cleaned_data["password"])
        user: User = super().save(commit)
        return user


class SignInForm(auth_forms.AuthenticationForm):
    username = AccountNameField(label="Your name", widget=forms.TextInput({"autofocus": True}))

    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": "That name and password do not match.",
    }


class ContactForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["email", "mail_offers", "discord_id"]
        labels = {"email": "Email (optional)", "discord_id": "Discord user id (optional)"}
        help_texts = {
            "discord_id": "If your group posts to Discord, you are mentioned when it is your move. "
            "Turn on Developer Mode there, open your profile, and pick Copy User ID."
        }


class PasswordCheckForm(forms.Form):
    """Asks for the signed-in user's password before something that is hard to undo."""

    password = forms.CharField(
        label="Your current password",
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "current-password"}),
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.request = request

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        if not check_current_password(self.request, password):
            raise forms.ValidationError("That is not your password.")
        return password


class NewPasswordForm(forms.Form):
    new_password = _new_password_field("New password")

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user

    def clean_new_password(self) -> str:
        password: str = self.cleaned_data["new_password"]
        password_validation.validate_password(password, self.user)
        return password

    def save(self) -> User:
        self.user.set_password(self.cleaned_data["new_password"])
        self.user.save(update_fields=["password"])
        return self.user


class ForgottenPasswordForm(forms.Form):
    email = forms.EmailField(widget=forms.EmailInput(attrs={"autocomplete": "email"}))


class ChooseAccountForm(forms.Form):
    username = AccountNameField(label="Their name", max_length=40)

    def clean_username(self) -> User:
        try:
            return User.objects.get_by_natural_key(self.cleaned_data["username"])
        except User.DoesNotExist:
            raise forms.ValidationError("No account has that name.") from None
