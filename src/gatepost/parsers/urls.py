"""URLs and scp-style git addresses, read as the programs that follow them do."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_SCHEME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789+.-"
_MAX_LABEL = 63

# In running text only these name a machine or a bucket; `vscode://` and `content://` name an app.
_NETWORK_SCHEMES = (
    *("http", "https", "ws", "wss", "ftp", "ftps", "sftp", "tftp", "scp", "ssh", "git", "svn", "rsync", "smb"),
    *("tcp", "udp", "tls", "ssl", "grpc", "grpcs", "gopher", "telnet", "socks", "socks4", "socks5", "socks5h"),
    *("postgres", "postgresql", "mysql", "mariadb", "mssql", "sqlserver", "mongodb", "redis", "rediss", "clickhouse"),
    *("amqp", "amqps", "mqtt", "mqtts", "nats", "kafka", "smtp", "smtps", "imap", "imaps", "ldap", "ldaps", "rmi"),
    *("docker", "oci", "s3", "gs"),
)
# What a shell, a format string or a template fills in.
_BLANK = (
    r'"\$\{?\w{1,80}\}?"|\$?\{\{[^{}\n]{0,200}\}\}|[$\\]\([^()\n]{0,200}\)|[$#]?\{[^{}\n]{0,200}\}|\$\w+'
    r"|`[\w |-]{1,80}`(?=\.\w)|<[\w-]{1,80}>|%\(\w{1,80}\)s|%[svd](?![0-9a-fA-F])|%[A-Z_]{3,80}%"
)
_PLAIN = r"""[^\s\x00-\x1f/?#"'`<>\\()\[\]{}|^]"""
_AUTHORITY = rf"(?:{_BLANK}|\[[0-9a-fA-F:.]{{2,45}}\]|\\+(?=@)|{_PLAIN}|(?!))++"
_PATH = rf"(?:{_BLANK}|\\?/|(?![,;]){_PLAIN}|(?!))*+"
# A URL inside another's path is found too, so a path ends where the next one starts.
_URL = rf":(?://|\\/\\/)(?=/?({_AUTHORITY})([^:\n]{{0,400}}))"
_GIT_SETTING = r"(?i)\.(?:helper|username|usehttppath|provider|extraheader|proxy|ssl\w+|(?:push)?insteadof)(?=$|=)"
_SCP = r"@(?<=\w@)([\w-]++(?:\.[\w-]++|(?!))++):(?!\d+\b[^/]|//)([\w~/$][\w.~/${}-]*+)"


class Url:
    def __init__(self, scheme: str, host: str, path: str = "", *, userinfo: str = "", port: str = "") -> None:
        self.scheme = scheme
        # Lower case and punycode. An IPv4 address is in dotted decimal, however it was written.
        self.host = host
        self.port = port
        # Starts with a slash, if there is one. No dot segments, query or fragment.
        self.path = path
        self.user, _, password = userinfo.partition(":")
        self.has_password = bool(password)
        # Where `find_urls` saw it.
        self.start = 0

    @property
    def owner(self) -> str:
        """The first part of the path: on a forge, the account."""
        return unquote(self.path[1:].partition("/")[0]).lower()

    def __repr__(self) -> str:
        return f"<{self.scheme}://{self.host}{self.path}>"


def parse_url(text: str) -> Url | None:
    """None for what names no host, such as a local path."""
    text = text.strip()
    helper, marks, address = text.partition("::")
    if marks and helper.isalnum():
        text = address
    scheme, marks, rest = text.partition("://")
    scheme = scheme.lower()
    if marks and not scheme.rpartition(":")[2].strip(_SCHEME_CHARACTERS):
        scheme = scheme.rpartition(":")[2]
        if scheme.rpartition("+")[2] in ("", "file"):
            return None
        if scheme in ("http", "https"):
            rest = rest.lstrip("/")
        rest = rest.partition("#")[0].partition("?")[0]
        authority, _, path = rest.partition("/")
        return _assemble(scheme, authority, path)
    colon = text.find(":", text.find("]") + 1 if "[" in text.partition(":")[0] else 0)
    authority = text[:colon]
    # A single letter is a Windows drive.
    if colon < 2 or "/" in authority or " " in authority or authority.lower() == "file":
        return None
    return _assemble("ssh", authority, text[colon + 1 :].partition("#")[0])


def find_urls(text: str) -> Iterator[Url]:
    """The network URLs in running text, then the scp-style git addresses.

    A part of a host that a template fills in becomes `*`. A host with no fixed domain is left out.
    """
    import re

    path_pattern = re.compile(_PATH)
    for match in re.finditer(_URL, text):
        lead = text[max(match.start() - 32, 0) : match.start()].lower()
        scheme = lead[len(lead.rstrip(_SCHEME_CHARACTERS)) :].lstrip("+.-")
        is_git_key = scheme.startswith(("credential.", "http.", "url."))
        # Escapes and shell defaults run into the scheme: `\nhttps://`, `${URL:-https://`.
        scheme = next((web for web in ("https", "http") if scheme.endswith(web) and "+" not in scheme), scheme)
        if not any(part in _NETWORK_SCHEMES for part in scheme.split("+")):
            continue
        path = path_pattern.match(match[2]) if match[2].startswith(("/", "\\/")) else None
        # In `credential.https://host.helper` the last word names a setting.
        authority = re.sub(_GIT_SETTING, "", match[1]) if is_git_key and not path else match[1]
        if url := read_address(scheme, authority, path[0].replace("\\/", "/") if path else ""):
            url.start = match.start() - len(scheme)
            yield url
    for match in re.finditer(_SCP, text):
        is_git = text.endswith("git", 0, match.start()) or match[2].endswith(".git")
        if is_git and (url := read_address("ssh", match[1], match[2])):
            url.start = match.start()
            yield url


def read_address(scheme: str, authority: str, path: str = "") -> Url | None:
    """An address as it stands in code, where it may hold blanks and run into punctuation."""
    import re

    if not authority.replace(".", "").isalnum():
        userinfo, at, host = re.sub(_BLANK, "*", authority).rpartition("@")
        host = re.split(r"[,;&=!$+~\u2018-\u201f\u2026\u3001\uff08\uff09\uff0c]", host, maxsplit=1)[0]
        # A blank at the end is a port or a path.
        host = host.rstrip("*")
        if "*" in host.partition(":")[0]:
            domain = host.partition(":")[0].rpartition("*")[2].partition(".")[2]
            if "." not in domain.strip("."):
                return None
            host = "*." + domain
        elif host.endswith((".", "-")) and not authority.endswith((".", "-")):
            return None
        authority = userinfo + at + host
    url = _assemble(scheme, authority, re.sub(_BLANK, "*", path) if path else "")
    return url if url and any(map(str.isalnum, url.host)) else None


def _assemble(scheme: str, authority: str, path: str) -> Url | None:
    userinfo, _, host = authority.rpartition("@")
    if host.startswith("["):
        host, _, port = host[1:].partition("]")
        host, port = host.lower(), port[1:]
    else:
        host, _, port = host.partition(":")
        host = _normal_host(host)
    if not host:
        return None
    if "\\" in userinfo:
        # Browsers go to what is before the backslash and curl to what is after, so it is neither.
        host = userinfo.partition("\\")[0].partition(":")[0].lower() + "\\@" + host + "\\"
    if port and "ssh" in scheme and not port.isdigit() and port != "*":
        # npm writes `git+ssh://git@host:owner/name`.
        port, path = "", f"{port}/{path}"
    return Url(scheme, host, _normal_path(path), userinfo=userinfo, port=port)


def _normal_host(host: str) -> str:
    host = unquote(host).lower()
    if not host.isascii():
        import unicodedata

        host = unicodedata.normalize("NFKC", host).lower().replace("\u3002", ".")
        host = ".".join(_ascii_label(label) for label in host.split("."))
    host = host.rstrip(".")
    return _ipv4(host) or host


def _ascii_label(label: str) -> str:
    # Punycode takes quadratic time, and a longer label resolves nowhere.
    return label if label.isascii() else "xn--" + label[:_MAX_LABEL].encode("punycode").decode()


def _ipv4(host: str) -> str | None:
    """The resolver also takes `2130706433`, `0x7f.1` and `0177.0.0.1`."""
    parts = host.split(".")
    if not host[:1].isdigit() or len(parts) > 4 or not all(part.isalnum() for part in parts):
        return None
    try:
        *head, last = (int(part, 16 if part[:2] == "0x" else 8 if part[0] == "0" else 10) for part in parts)
        return ".".join(map(str, bytes(head) + last.to_bytes(4 - len(head), "big")))
    except (ValueError, OverflowError):
        return None


def _normal_path(path: str) -> str:
    parts: list[str] = []
    for part in path.split("/"):
        plain = unquote(part)
        if plain == "..":
            del parts[-1:]
        elif plain not in ("", "."):
            parts.append(part)
    return "/" + "/".join(parts) if parts else ""


def unquote(text: str) -> str:
    if "%" not in text:
        return text
    import urllib.parse

    return urllib.parse.unquote(text)
