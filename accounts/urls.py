from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from accounts.views import entry, passwords, profile

urlpatterns = [
    path("", profile.account, name="account"),
    path("hand-on/", profile.hand_on, name="hand_on_site"),
    path("login/", entry.SignInView.as_view(), name="login"),
    path("logout/", login_not_required(LogoutView.as_view()), name="logout"),
    path("sign-up/", entry.open_sign_up, name="sign_up"),
    path("first/<token>/", entry.make_first_account, name="first_account"),
    path("password/", passwords.change_password, name="password_change"),
    path("reset/", passwords.forgotten_password, name="password_reset"),
    path("reset/link/", passwords.issue_reset_link, name="reset_link"),
    path(
        "reset/<uidb64>/<token>/",
        passwords.ResetPasswordView.as_view(),
        name="password_reset_confirm",
    ),
]
