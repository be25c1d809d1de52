"""Environment variables that load code, send a tool's traffic elsewhere or switch git hooks off."""

# The value is a program or a script. Everyday commands set only the second group.
_RARELY_RUN = ("BASH_ENV", "PYTHONSTARTUP", "GIT_SSH", "GIT_PROXY_COMMAND")
RUNS_A_FILE = (
    *_RARELY_RUN,
    *("GIT_SSH_COMMAND", "GIT_ASKPASS", "SSH_ASKPASS", "GIT_EXTERNAL_DIFF", "PROMPT_COMMAND", "RUSTC_WRAPPER"),
    "NPM_CONFIG_SCRIPT_SHELL",
)
# The value is code, or says where programs find theirs. The groups divide in the same way.
_RARELY_LOADED = ("LD_PRELOAD", "LD_AUDIT", "DYLD_INSERT_LIBRARIES", "PERL5OPT", "PS4")
LOADS_CODE = (*_RARELY_LOADED, "LD_LIBRARY_PATH", "ZDOTDIR", "PATH", "PYTHONHOME", "GIT_EXEC_PATH", "GIT_TEMPLATE_DIR")
LOADS_CODE_PREFIXES = ("DYLD_", "GIT_CONFIG_")
# A file that sets any of the above counts. A single command counts only with one of these.
UNUSUAL_IN_A_COMMAND = (
    *_RARELY_RUN,
    *_RARELY_LOADED,
    *("ZDOTDIR", "GIT_EXEC_PATH", "GIT_TEMPLATE_DIR", "GIT_ALLOW_PROTOCOL", "TAR_OPTIONS", "RIPGREP_CONFIG_PATH"),
    *("PERL5DB", "GCONV_PATH", "DOTNET_STARTUP_HOOKS", "CURL_HOME", "WGETRC", "MAKEFILES", "OPENSSL_CONF"),
)
# The value is shell text, which a harmless program such as `git log` or `man` runs.
HOLDS_A_COMMAND = """
    EDITOR VISUAL PAGER MANPAGER BROWSER PROMPT_COMMAND LESSOPEN LESSCLOSE GH_PAGER GH_EDITOR GH_BROWSER GLAB_PAGER
    GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_PAGER GIT_EXTERNAL_DIFF GIT_ASKPASS GIT_SSH_COMMAND SSH_ASKPASS SUDO_ASKPASS
    SUDO_EDITOR KUBE_EDITOR KUBECTL_EXTERNAL_DIFF AWS_PAGER PSQL_PAGER PSQL_EDITOR BAT_PAGER DELTA_PAGER FCEDIT
    SYSTEMD_PAGER SYSTEMD_EDITOR RSYNC_RSH RSYNC_CONNECT_PROG CVS_RSH SVN_SSH SVN_EDITOR HGEDITOR FZF_DEFAULT_COMMAND
    RESTIC_PASSWORD_COMMAND BORG_PASSCOMMAND BORG_RSH
"""
# What such a variable commonly names, beside the programs that only work on files.
USUAL_COMMANDS = "ssh vi vim nvim nano emacs code subl hx micro open xdg-open difft diff-so-fancy none"
# In upper case: a build runs the value, which is commonly a compiler or the project's own script.
NAMES_A_BUILD_PROGRAM = (
    *("CC", "CXX", "CPP", "LD", "AR", "MAKE", "SHELL", "CONFIG_SHELL", "MAKEFLAGS", "GOFLAGS", "RUSTC", "RUSTDOC"),
    *("RUSTC_WRAPPER", "RUSTC_WORKSPACE_WRAPPER", "NPM_CONFIG_SCRIPT_SHELL", "NPM_CONFIG_GIT", "PYTHON"),
)
# These also carry everyday flags, so the value decides.
LOADING_VALUES = {
    **dict.fromkeys(
        ("NODE_OPTIONS", "BUN_OPTIONS"), ("-r ", "--require", "--import", "loader", "--inspect", "--preload")
    ),
    **dict.fromkeys(("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"), ("agent", "-XX:On")),
    **dict.fromkeys(("PYTHONPATH", "NODE_PATH", "PERL5LIB", "RUBYLIB"), ("=/", ":/", "..", "~")),
    "RUBYOPT": ("-r", "-I"),
    "GOFLAGS": ("toolexec", "-exec"),
}

# Addresses with a password in them, though their names do not say so.
HOLD_PASSWORDS = ("DATABASE_URL", "REDIS_URL", "MONGODB_URI", "MONGO_URL", "SENTRY_DSN")

# Programs read these in either letter case.
PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY")
# `gh` and `glab` send their requests and their token to the host that these name, alone or before a repository.
FORGE_HOSTS = (
    "GH_HOST",
    "CI_SERVER_FQDN",
    "GITLAB_HOST",
    "GITLAB_URI",
    "GITLAB_API_HOST",
    "GITLAB_SSH_HOST",
    "GL_HOST",
)
FORGE_REPOSITORIES = ("GH_REPO", "GITLAB_REPO", "GITLAB_HEAD_REPO")
REDIRECTS = (
    *PROXIES,
    *("NODE_TLS_REJECT_UNAUTHORIZED", "GIT_SSL_NO_VERIFY"),
    *("NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"),
)

# Hook managers skip every hook when one of the first is `0`, or one of the second is set. The third name the hooks.
HOOKS_ON = ("HUSKY", "LEFTHOOK")
HOOKS_OFF = ("HUSKY_SKIP_HOOKS", "OVERCOMMIT_DISABLE", "SKIP_SIMPLE_GIT_HOOKS")
SKIPPED_HOOKS = ("SKIP", "PREK_SKIP", "LEFTHOOK_EXCLUDE")
# These give git or a hook manager other config, or let it go on with none.
HOOK_CONFIG = (
    *("LEFTHOOK_BIN", "LEFTHOOK_CONFIG", "PRE_COMMIT_ALLOW_NO_CONFIG", "PREK_ALLOW_NO_CONFIG"),
    *("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_COMMON_DIR", "GIT_EXEC_PATH"),
)
