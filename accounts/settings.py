"""Settings for signing in. The site's settings take them in."""

import environ

_env = environ.Env()

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["accounts.backends.EmailBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"

# allauth only speaks OIDC for us: its own sign-in, sign-up and mail pages are not routed.
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"  # User.email_verified holds it

SOCIALACCOUNT_ADAPTER = "accounts.single_sign_on.Adapter"
SOCIALACCOUNT_PROVIDERS = {}
SIGN_IN_APPS = ["allauth.socialaccount"]

OIDC_ISSUER = _env.str("REFEREE_OIDC_ISSUER", "")
OIDC_NAME = _env.str("REFEREE_OIDC_NAME", "")
if OIDC_ISSUER:
    SIGN_IN_APPS.append("allauth.socialaccount.providers.openid_connect")
    SOCIALACCOUNT_PROVIDERS["openid_connect"] = {
        "APPS": [
            {
                "provider_id": "sso",
                "name": OIDC_NAME,
                "client_id": _env.str("REFEREE_OIDC_CLIENT_ID"),
                "secret": _env.str("REFEREE_OIDC_CLIENT_SECRET"),
                "settings": {
                    "server_url": OIDC_ISSUER.rstrip("/"),
                    "oauth_pkce_enabled": True,
                    "verified_email": _env.bool("REFEREE_OIDC_TRUST_EMAIL", False),
                },
            }
        ]
    }
