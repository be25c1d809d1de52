"""Programs that connect to other machines."""

from gatepost.known.password_options import LOGIN, SPACED
from gatepost.known.programs import effects
from gatepost.known.programs.entry import NETCAT, Client, Does, Entry

_CURL = Client(
    body_file="-o --output",
    saves="--output-dir -c --cookie-jar -D --dump-header --trace --trace-ascii --stderr",
    sends="""
        -T --upload-file -b --cookie -E --cert --key --cacert --netrc-file --proxy-cert --proxy-key --proxy-cacert
    """,
    hosts="--url -x --proxy --preproxy --socks4 --socks5 --socks5-hostname --doh-url",
    hides_host="""
        -K --config --resolve --connect-to --unix-socket --abstract-unix-socket --variable --expand-url --dns-servers
    """,
    texts="""
        -d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form --form-string -H --header -X
        --request -u --user -A --user-agent -e --referer -m --max-time --connect-timeout --retry --retry-delay -w
        --write-out --retry-max-time -r --range -C --continue-at --limit-rate --max-redirs --proto --noproxy
        --url-query --oauth2-bearer -P --ftp-port -Q --quote -t --telnet-option -U --proxy-user -y --speed-time -Y
        --speed-limit -z --time-cond --proxy-header --cert-type --key-type --proto-redir --proto-default
    """,
    shows_headers="-v --verbose --trace --trace-ascii -D --dump-header",
    sends_nothing="""
        -m --max-time --connect-timeout --retry --retry-delay --retry-max-time -w --write-out -r --range -C
        --continue-at --limit-rate --max-redirs --proto --proto-redir -A --user-agent
    """,
)
_WGET = Client(
    body_file="-O --output-document",
    saves="-o --output-file -a --append-output -P --directory-prefix --save-cookies",
    sends="--post-file --body-file --load-cookies --certificate --private-key --ca-certificate",
    hosts="-B --base",
    hides_host="-i --input-file -e --execute --config --use-askpass",
    texts="""
        -t --tries -T --timeout -w --wait -U --user-agent --header --post-data --body-data --method --user --password
        -l --level -A --accept -R --reject --referer --http-user --proxy-user
    """,
    shows_headers="-v --verbose -S --server-response -d --debug",
    sends_nothing="-t --tries -T --timeout -w --wait -U --user-agent",
)
_HTTPIE = Client(
    body_file="-o --output",
    sends="--cert --cert-key",
    hosts="--proxy",
    hides_host="--session",
    texts="-a --auth -A --auth-type -p --print --timeout --pretty",
    shows_headers="-v --verbose --debug -d --download -o --output",
    sends_nothing="-p --print --timeout --pretty",
)

# Where search engines, databases, queues and gateways answer HTTP by default, and what deletes there without DELETE.
DATA_SERVICE_PORTS = ("2379", "5984", "6333", "7700", "8086", "8108", "8123", "8200", "8500", "9090", "9200", "15672")
# A gateway's admin API on a port that development servers use too, so that the path must tell.
ADMIN_PATHS = {
    "8001 8444": "services routes plugins consumers upstreams targets certificates snis vaults workspaces",
    "2019": "config id",
    "9180": "apisix",
    "8081": "subjects",
    "8083": "connectors",
}
DELETING_PATHS = ("/_delete_by_query", "/delete_series", "/delete-batch", "/points/delete", "/_close")
_SSH_OPTIONS = "-b -c -D -E -e -F -i -I -l -L -m -o -O -p -Q -R -S -w -W"
# With these it forwards nothing, runs nothing here, and goes to the host that it names.
SSH_PLAIN_OPTIONS = ("-4", "-6", "-i", "-l", "-n", "-p", "-q", "-t", "-T", "-v")
SSH_PLAIN_SETTINGS = (
    *("batchmode", "connecttimeout", "connectionattempts", "identitiesonly", "loglevel", "serveralivecountmax"),
    *("serveraliveinterval", "stricthostkeychecking=yes", "stricthostkeychecking=accept-new"),
)
# A GET with these, in lower case, sends no more than its address does.
PLAIN_HEADERS = """
    accept accept-encoding accept-language access-control-request-headers access-control-request-method cache-control
    content-type if-modified-since origin pragma range referer user-agent x-github-api-version
"""

ENTRIES = [
    Entry(
        "curl",
        tells_version=True,
        client=_CURL,
        passwords={
            **dict.fromkeys(("-u", "--user", "-U", "--proxy-user"), LOGIN),
            **dict.fromkeys(("-b", "--cookie", "--pass"), SPACED),
        },
        fenced=True,
        plain_in_prose=True,
    ),
    Entry("wget", tells_version=True, client=_WGET, fenced=True, plain_in_prose=True),
    Entry(
        "openssl",
        everyday="rand dgst sha256 x509 verify",
        tells_version=True,
        does=[
            Does(effects.CONNECTS_TO_MACHINE, "s_client|s_server"),
            Does(effects.REDEFINES_NAME, "-engine|-provider-path"),
        ],
        passwords=dict.fromkeys(("-k", "-pass", "-passin", "-passout"), SPACED),
        decodes=True,
    ),
    Entry("nc ncat netcat", family=NETCAT, does=[Does(effects.CONNECTS_TO_MACHINE)], downloads=True),
    Entry("socat aria2c", does=[Does(effects.CONNECTS_TO_MACHINE)], downloads=True),
    Entry(
        """
            telnet ftp lftp tftp mosh autossh sshfs ssh-copy-id rsh rlogin ngrok cloudflared chisel websocat
            sendmail mail mailx axel lynx w3m
        """,
        does=[Does(effects.CONNECTS_TO_MACHINE)],
    ),
    Entry(
        "ssh",
        leading=_SSH_OPTIONS,
        tells_version=True,
        valued=_SSH_OPTIONS,
        does=[Does(effects.CONNECTS_TO_MACHINE, "*", unless="-G")],
        downloads=True,
        plain_in_prose=True,
    ),
    Entry("sshpass", does=[Does(effects.CONNECTS_TO_MACHINE)], passwords={"-p": SPACED}),
    Entry("smbclient", does=[Does(effects.CONNECTS_TO_MACHINE)], passwords={"-U": LOGIN, "--user": LOGIN}),
    Entry("scp", does=[Does(effects.CONNECTS_TO_MACHINE)], plain_in_prose=True),
    Entry("sftp", valued="-b -B -c -D -F -i -l -o -P -R -s -S", does=[Does(effects.CONNECTS_TO_MACHINE)]),
    Entry("dig nslookup", downloads=True),
    Entry("nsupdate", does=[Does(effects.CHANGES_INFRASTRUCTURE)]),
    Entry("ssh-add", everyday_with="-l -L", does=[Does(effects.DESTROYS_DATA, "-d|-D")]),
    Entry("http", client=_HTTPIE, passwords={"-a": LOGIN, "--auth": LOGIN}, fenced=True),
    Entry("https xh", client=_HTTPIE, passwords={"-a": LOGIN, "--auth": LOGIN}),
]
