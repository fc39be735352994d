from django.conf import settings
from django.urls import path

from accounts.services import links
from accounts.views import account, administration, signing_in

# Every address that holds a secret starts with link/, so that logs can leave it out.
urlpatterns = [
    path("sign-in/", signing_in.login, name="account_login"),
    path("sign-out/", signing_in.logout, name="account_logout"),
    path("forgot-password/", signing_in.forgot_password, name="forgot_password"),
    path("link/administrator/<key>/", signing_in.first_admin, name="first_admin"),
    path(
        "link/password/<key>/",
        signing_in.set_password,
        {"kind": links.PASSWORD},
        name="password_link",
    ),
    path("link/reset/<key>/", signing_in.set_password, {"kind": links.RESET}, name="reset_link"),
    path("link/confirm/<key>/", account.confirm_email, name="confirmation_link"),
    path("account/", account.account, name="account"),
    path("account/password/", account.change_password, name="change_password"),
    path("account/confirmation/", account.send_confirmation, name="send_confirmation"),
    path("account/tokens/", account.new_token, name="new_token"),
    path("account/tokens/<int:token_id>/revoke/", account.revoke_token, name="revoke_token"),
    path("administration/", administration.administration, name="administration"),
    path("administration/<int:user_id>/", administration.manage, name="manage_account"),
    path(
        "administration/<int:user_id>/address/",
        administration.confirm_address,
        name="confirm_address",
    ),
    path(
        "administration/<int:user_id>/password/",
        administration.password_link,
        name="make_password_link",
    ),
]

if settings.OIDC_ISSUER:
    # Only now: the OIDC libraries would add to the start-up time and memory of every process.
    from accounts.single_sign_on import finish, start

    urlpatterns += [
        path("sign-in/<provider_id>/", start, name="openid_connect_login"),
        path("sign-in/<provider_id>/callback/", finish, name="openid_connect_callback"),
    ]
