import pytest

from wideread.redaction.private_files import is_private

PRIVATE = """
    .env .env.example app/.ENV.local .envrc prod.env tls/server.pem Server.KEY server.key.bak a.p12
    a.pfx a.jks a.ppk id_rsa keys/id_ed25519_work .netrc web/.npmrc .pypirc .pgpass .git-credentials
    .htpasswd home/.aws/credentials .ssh/config terraform.tfstate terraform.tfstate.backup prod.tfvars
    home/.bash_history .psql_history fish_history ConsoleHost_history.txt admin_accessKeys.csv
"""
ORDINARY = """
    credentials.py secrets.py env.ts src/env/index.ts environment.yml key.go monkey id_rsa.pub
    id_rsa_parser.py aws/credentials docs/ssh/config main.tf .gitignore vite-env.d.ts order_history.py price_history
"""


@pytest.mark.parametrize("path", PRIVATE.split())
def test_credential_files_are_private(path):
    assert is_private(path)


@pytest.mark.parametrize("path", ORDINARY.split())
def test_source_files_are_not(path):
    assert not is_private(path)
