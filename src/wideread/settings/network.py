"""The variables that name a proxy or the trusted certificates. Libraries read them from the environment."""

import re
from collections.abc import MutableMapping

from wideread.settings.loading import UNEXPANDED

_PROXIES = ("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY")
PROXY_VARIABLES = (*_PROXIES, *map(str.lower, _PROXIES))
# The first two are for our own requests, the next two for Vertex's sign-in, and the last for the Gemini CLI.
CERTIFICATE_VARIABLES = (
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "REQUESTS_CA_BUNDLE",
    "CURL_CA_BUNDLE",
    "NODE_EXTRA_CA_CERTS",
)
NETWORK_VARIABLES = (*PROXY_VARIABLES, *CERTIFICATE_VARIABLES)


def tidy_network_variables(environ: MutableMapping[str, str]) -> None:
    """Put what clients and desktops leave in these variables into a form that the libraries accept."""
    for name in environ.keys() & NETWORK_VARIABLES:
        value = environ[name].strip()
        if UNEXPANDED.fullmatch(value):
            del environ[name]
        else:
            # GNOME writes a SOCKS5 proxy without its version.
            environ[name] = re.sub(r"^socks://", "socks5://", value)
