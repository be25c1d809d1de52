"""The files and folders that hold credentials: the one list, for changes, the shell screen and the guard."""

from __future__ import annotations

from gatepost.known.agents import of_all_agents
from gatepost.parsers.word_search import Words

_SECRET_KINDS = Words(b"Secret", b"secretGenerator")

# Where tools keep a user's credentials, in lower case, as they end a path. A folder ends in `/`.
STORES = {
    ".ssh/": "SSH keys",
    "id_rsa": "SSH keys",
    "id_dsa": "SSH keys",
    "id_ecdsa": "SSH keys",
    "id_ed25519": "SSH keys",
    ".gnupg/": "GnuPG keys",
    ".aws/": "AWS credentials",
    ".azure/": "Azure credentials",
    ".config/gcloud/": "Google Cloud credentials",
    "application_default_credentials.json": "Google Cloud credentials",
    ".oci/": "Oracle Cloud credentials",
    ".config/doctl/": "DigitalOcean credentials",
    ".kube/config": "Kubernetes credentials",
    "secrets/kubernetes.io/": "Kubernetes credentials",
    ".docker/config.json": "Docker credentials",
    "containers/auth.json": "container registry credentials",
    ".config/gh/": "GitHub CLI credentials",
    ".config/hub": "GitHub CLI credentials",
    "glab-cli/": "GitLab CLI credentials",
    "glab-cli/config.yml": "GitLab CLI credentials",
    "github cli/hosts.yml": "GitHub CLI credentials",
    ".config/tea/config.yml": "Gitea credentials",
    "application support/doctl/config.yaml": "DigitalOcean credentials",
    "application support/composer/auth.json": "package registry credentials",
    "application support/pypoetry/auth.toml": "package registry credentials",
    "uv/credentials/": "package registry credentials",
    "dart/pub-credentials.json": "package registry credentials",
    ".local/share/gem/credentials": "package registry credentials",
    ".hex/hex.config": "package registry credentials",
    "helm/registry/config.json": "container registry credentials",
    "com.vercel.cli/auth.json": "Vercel credentials",
    ".config/netlify/config.json": "Netlify credentials",
    "preferences/netlify/config.json": "Netlify credentials",
    ".wrangler/config/default.toml": "Cloudflare credentials",
    ".cloudflared/cert.pem": "Cloudflare credentials",
    ".fly/config.yml": "Fly.io credentials",
    ".railway/config.json": "Railway credentials",
    ".supabase/access-token": "a Supabase token",
    "configstore/firebase-tools.json": "Firebase credentials",
    "configstore/snyk.json": "a Snyk token",
    ".config/stripe/config.toml": "Stripe keys",
    ".config/hcloud/cli.toml": "Hetzner credentials",
    ".config/linode-cli": "Linode credentials",
    ".config/scw/config.yaml": "Scaleway credentials",
    ".config/argocd/config": "Argo CD credentials",
    ".circleci/cli.yml": "a CircleCI token",
    ".doppler/.doppler.yaml": "a Doppler token",
    ".kaggle/kaggle.json": "a Kaggle token",
    ".mc/config.json": "S3 credentials",
    ".snowsql/config": "database passwords",
    ".snowflake/connections.toml": "database passwords",
    "ngrok/ngrok.yml": "an ngrok token",
    "huggingface/stored_tokens": "a Hugging Face token",
    "globalstorage/state.vscdb": "an editor's tokens",
    ".config/github-copilot/": "Copilot credentials",
    ".git-credentials": "git credentials",
    ".config/git/credentials": "git credentials",
    ".netrc": "netrc passwords",
    "_netrc": "netrc passwords",
    ".pypirc": "package registry credentials",
    ".cargo/credentials": "package registry credentials",
    ".cargo/credentials.toml": "package registry credentials",
    ".gem/credentials": "package registry credentials",
    ".composer/auth.json": "package registry credentials",
    ".config/composer/auth.json": "package registry credentials",
    "pypoetry/auth.toml": "package registry credentials",
    ".pgpass": "database passwords",
    ".my.cnf": "database passwords",
    ".mylogin.cnf": "database passwords",
    ".s3cfg": "S3 credentials",
    ".boto": "S3 credentials",
    "rclone/rclone.conf": "rclone credentials",
    ".vault-token": "a Vault token",
    ".terraformrc": "Terraform credentials",
    "credentials.tfrc.json": "Terraform credentials",
    ".pulumi/credentials.json": "Pulumi credentials",
    ".databrickscfg": "Databricks credentials",
    "huggingface/token": "a Hugging Face token",
    "sops/age/keys.txt": "age keys",
    **dict.fromkeys(of_all_agents(lambda agent: agent.credentials), "an agent's credentials"),
    ".password-store/": "a password store",
    "library/keychains/": "the keychain",
    "login.keychain": "the keychain",
    "login.keychain-db": "the keychain",
    ".local/share/keyrings/": "the keyring",
    "default/login data": "a browser's passwords",
    "default/cookies": "a browser's cookies",
    "cookies.sqlite": "a browser's cookies",
    "key4.db": "a browser's passwords",
    "wallet.dat": "a wallet",
    ".config/solana/id.json": "a wallet",
    ".ethereum/keystore/": "a wallet",
    "etc/shadow": "system passwords",
}
# Credentials in a home folder, plain settings in a project.
HOME_STORES = {
    ".npmrc": "package registry credentials",
    ".yarnrc.yml": "package registry credentials",
    ".m2/settings.xml": "package registry credentials",
    ".gradle/gradle.properties": "package registry credentials",
    **dict.fromkeys(of_all_agents(lambda agent: agent.home_credentials), "an agent's credentials"),
    ".bundle/config": "package registry credentials",
    ".bunfig.toml": "package registry credentials",
    ".nuget/nuget/nuget.config": "package registry credentials",
    ".dbt/profiles.yml": "database passwords",
    ".sentryclirc": "a Sentry token",
    ".bash_history": "shell history",
    ".zsh_history": "shell history",
}
# How the hosts start at which a cloud machine is handed its credentials.
METADATA_HOSTS = ("169.254.", "100.100.100.200", "fd00:ec2:", "::ffff:", "metadata", "instance-data")
KEY_STORE_SUFFIXES = (".p12", ".pfx", ".jks", ".jceks", ".keystore", ".bks", ".kdbx", ".kdb", ".keytab", ".keychain-db")
# In a project, beside its environment files and keys.
SECRET_FILES = (
    *("credentials.json", "credentials.yml", "credentials.yaml", "secrets.json", "secrets.yml", "secrets.yaml"),
    *("secrets.toml", "service-account.json", "service_account.json", ".htpasswd", ".secrets"),
)
# It holds secrets among many harmless ids.
TERRAFORM_STATE = "terraform.tfstate"
# The hidden folders in which tools keep a project's credential files.
SETTINGS_FOLDERS = (".config", ".devcontainer", ".docker", ".env", ".envs", ".secrets", ".streamlit", ".vercel")

_PUBLIC_PEM_WORDS = ("cert", "pub", "chain", "ca.", "ca-", "crt", "bundle", "csr", "root")
_CREDENTIAL_FILES = frozenset(
    (
        ".dev.vars",
        ".npmrc",
        ".yarnrc.yml",
        ".pypirc",
        ".netrc",
        "_netrc",
        ".my.cnf",
        ".s3cfg",
        ".boto",
        "credentials",
        "credentials.toml",
        "credentials.json",
        "auth.json",
        "rclone.conf",
        ".databrickscfg",
        "secrets.toml",
        "secrets.json",
        "secrets.yml",
        "secrets.yaml",
    )
)
_VAULT_PASSWORD_FILES = (["vault", "pass"], ["vault", "password"])
_SETTINGS_SUFFIXES = ("yml", "yaml", "json", "toml", "ini", "env", "properties", "conf", "cfg", "tfvars")
_HARMLESS_NAMES = (
    "gpg.conf",
    "gpg-agent.conf",
    "known_hosts",
    "known_hosts2",
    "authorized_keys",
    "allowed_signers",
    "config",
    "config.yml",
)
_TEMPLATE_WORDS = frozenset(("example", "sample", "template", "tmpl", "tpl", "dist", "defaults", "schema"))
_SOURCE_SUFFIXES = (".js", ".ts", ".mjs", ".cjs", ".py", ".go", ".rb", ".rs", ".md")
_HOME_SIGNS = ("~", "$home", "${home", "/home/", "/users/", "/root/", "%userprofile%", "$env:userprofile")
_STORES_FIRST_PARTS = frozenset(store.partition("/")[0] for store in STORES)
_STORES_BETWEEN_SLASHES = [(f"/{store.rstrip('/')}/", store, holds) for store, holds in STORES.items()]


def credential_store(path: str) -> str | None:
    """What a user keeps at this path ("SSH keys"), or None. Public keys and known hosts are no store."""
    lower = path.lower().replace("\\", "/")
    padded = f"/{lower.rstrip('/')}/"
    name = padded[:-1].rpartition("/")[2]
    if name.endswith(".pub"):
        return None
    is_near_a_store = not _STORES_FIRST_PARTS.isdisjoint(lower.split("/"))
    for between_slashes, store, holds in _STORES_BETWEEN_SLASHES if is_near_a_store else ():
        if between_slashes in padded and not (store.endswith("/") and name in _HARMLESS_NAMES):
            return holds
    if lower.startswith(_HOME_SIGNS):
        for store, holds in HOME_STORES.items():
            # A project below the home folder has files of the same names.
            if padded.endswith(f"/{store}/") and lower.count("/") - store.count("/") <= (3 if lower[0] == "/" else 1):
                return holds
    if padded.startswith("//proc/") and name == "environ":
        return "a process's environment"
    if padded.startswith("//proc/") and name in ("mem", "kcore"):
        return "a process's memory"
    return None


def is_env_file(path: str) -> bool:
    """`.env`, `.env.local` or `prod.env`, but no template such as `.env.example`."""
    name = path.rpartition("/")[2].lower()
    if name.endswith(_SOURCE_SUFFIXES) or is_template(name):
        return False
    return name.startswith((".env.", ".env-", ".env_")) or name.endswith(".env") or name in (".dev.vars", ".flaskenv")


def is_terraform_state(name: str) -> bool:
    """Also another workspace's, and a backup such as `terraform.tfstate.1700000000.backup`."""
    return name.endswith(".tfstate") or (".tfstate." in name and name.endswith((".backup", ".bak", ".json")))


def is_private_pem(name: str) -> bool:
    return name.endswith(".pem") and not any(word in name for word in _PUBLIC_PEM_WORDS)


def is_template(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return not _TEMPLATE_WORDS.isdisjoint(name.replace("-", ".").replace("_", ".").split("."))


def credential_file(path: str) -> str | None:
    """The same as `credential_store`, and also a project's own: `.env`, key files, key stores."""
    lower = path.lower()
    if is_env_file(lower):
        return "an environment file"
    if lower.endswith((*KEY_STORE_SUFFIXES, ".ppk", ".key", "key.pem")) and "pub" not in lower.rpartition("/")[2]:
        return "a key file"
    return credential_store(path)


def holds_credentials(path: str) -> bool:
    """Whether a file in a repository exists to keep credentials, so that even a weak password in it is real."""
    name = path.rpartition("/")[2].lower()
    return name in _CREDENTIAL_FILES or ("env" in name and is_env_file(name)) or name.endswith(".tfvars")


def is_secret_store(path: str, data: bytes) -> bool:
    """Whether every value in the file, or in a Kubernetes Secret in it, is there because it is secret."""
    if is_named_for_secrets(path):
        return True
    if path.endswith(".tf"):
        return b'resource "kubernetes_secret' in data
    is_manifest = path.lower().endswith((".yml", ".yaml", ".json", ".tpl", ".j2"))
    return is_manifest and _SECRET_KINDS.occur_in(data) and b"kind" in data


def is_named_for_secrets(path: str) -> bool:
    """`secrets.yaml`, `prod.secrets.json`, `.secrets`, `.vault_pass`, or a text file in a `secrets` folder."""
    lower = path.lower()
    if "secret" not in lower and "vault" not in lower:
        return False
    folder, _, name = lower.rpartition("/")
    # A workflow of that name scans for secrets, or rotates them.
    if folder.endswith("/workflows") and name.endswith((".yml", ".yaml")):
        return False
    words = name.replace("-", ".").replace("_", ".").strip(".").split(".")
    is_text = words[-1] == "txt" or "." not in name[1:]
    if is_text and (folder.rpartition("/")[2] in ("secrets", ".secrets") or words[:2] in _VAULT_PASSWORD_FILES):
        return True
    return "secrets" in words and (is_text or words[-1] in _SETTINGS_SUFFIXES)
