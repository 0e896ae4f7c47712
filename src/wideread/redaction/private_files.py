"""Files that exist to hold credentials, and so are never sent, not even masked."""

from functools import lru_cache

_NAMES = frozenset(
    """
    .netrc _netrc .npmrc .pypirc .pgpass pgpass.conf .my.cnf .mylogin.cnf .git-credentials .gitcookies
    .htpasswd htpasswd .htdigest .dockercfg .s3cfg .boto .vault-token .vault_pass .terraformrc terraform.rc
    .flaskenv .dev.vars .secrets .authinfo kubeconfig credentials.json .credentials.json credentials.tfrc.json
    .histfile .rhistory .dbshell .history fish_history consolehost_history.txt .passwd-s3fs .smbcredentials
    .erlang.cookie .msmtprc .fetchmailrc .databrickscfg rclone.conf rootkey.csv
    application_default_credentials.json service-account.json service_account.json serviceaccountkey.json
    """.split()
)
_EXTENSIONS = tuple(
    """
    .env .pem .key .p8 .p12 .pfx .pkcs8 .pkcs12 .pk8 .jks .jceks .bks .keystore .ppk .keytab .kdb .kdbx
    .keychain .keychain-db .gpg .pgp .ovpn .kubeconfig .publishsettings .tfstate .tfvars .tfvars.json
    """.split()
)
_PATH_ENDINGS = (
    "/.aws/credentials",
    "/.aws/config",
    "/.cargo/credentials",
    "/.cargo/credentials.toml",
    "/.composer/auth.json",
    "/.config/gh/hosts.yml",
    "/.docker/config.json",
    "/.gem/credentials",
    "/.kube/config",
    "/.streamlit/secrets.toml",
)
_FOLDERS = ("/.ssh/", "/.gnupg/", "/.secrets/", "/.password-store/", "/.aws/sso/", "/.config/gcloud/")
_SSH_KEYS = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
_BACKUP_ENDINGS = (".bak", ".backup", ".old", ".orig")


def is_private(path: str) -> bool:
    """Return True if the file at this POSIX path must stay on the machine."""
    rooted = "/" + path.lower().rstrip("~")
    if rooted.endswith(_BACKUP_ENDINGS):
        rooted = rooted.rpartition(".")[0]
    name = rooted.rpartition("/")[2]
    if "/." in rooted and (rooted.endswith(_PATH_ENDINGS) or any(folder in rooted for folder in _FOLDERS)):
        return True
    return _is_private_name(name)


@lru_cache(maxsize=2**14)
def _is_private_name(name: str) -> bool:
    return (
        name in _NAMES
        or name.startswith(".env")
        or name.endswith(_EXTENSIONS)
        or ".tfstate." in name
        or (name.startswith(".") and name.endswith(("_history", "-history")))
        or name.endswith(("_accesskeys.csv", "_credentials.csv"))
        or (name.startswith(_SSH_KEYS) and "." not in name)
        or (name.startswith("client_secret") and name.endswith(".json"))
    )
