"""Less common tools around a project: task runners, device and framework tools, trackers and other version control."""

from gatepost.known.programs import effects
from gatepost.known.programs.entry import ANY, TARGETS, Does, Entry, Files
from gatepost.model.command import LIST, WRITE, Wraps

_TRACKS_WORK = """
    show view list ready create add update edit close reopen dep comment comments label search stats status blocked
    prime info count next validate init task tasks set-status
"""

ENTRIES = [
    Entry(
        """
            pipdeptree pylsp prospector pydoclint pyanalyze memray scalene cibuildwheel
            ast-grep difft shellharden checkbashisms osv-scanner grype syft
            jdeps cpplint cmake-format cmake-lint clangd nasm wasm-tools wat2wasm wasm2wat nix-build deadnix
            ghcid cabal-fmt odoc tapioca rdoc haml-lint slim-lint bundle-audit bundler-audit deptrac
            twigcs twig-cs-fixer codecept ecs xcresulttool swiftgen sourcery mockolo optipng
            oxipng pngquant cwebp rsvg-convert pdftoppm pdfimages qpdf biber bibtex xelatex lualatex
            shellspec fish_indent puma rackup textlint
        """,
        everyday=ANY,
    ),
    Entry("poe invoke inv doit pants rushx melos bb", everyday=ANY, tasks=TARGETS),
    Entry("rush", everyday="build rebuild test install update check list", does=[Does(effects.PUBLISHES, "publish")]),
    Entry("moon", everyday="run check ci query project task", tasks=TARGETS),
    Entry("vp", everyday="dev build test lint fmt check preview"),
    Entry("devbox", everyday="list info", prints_setup="shellenv"),
    Entry("fvm", wraps={"flutter": Wraps(stands_for="flutter"), "dart": Wraps(stands_for="dart")}, everyday="list"),
    Entry("streamlit fastapi chainlit reflex", everyday="run dev"),
    Entry("marimo quarto", everyday="check render preview export", does=[Does(effects.PUBLISHES, "publish")]),
    Entry("cross dx anchor lake shards crystal nimble dub", everyday="build test check clippy fmt serve spec clean"),
    Entry("jar", everyday="tf tvf"),
    Entry("plutil", everyday_with="-lint -p"),
    Entry("nim", everyday="c compile check doc r"),
    Entry("dlv", everyday="test debug version"),
    Entry("conan", everyday="build create list graph/info profile/show", does=[Does(effects.PUBLISHES, "upload")]),
    Entry("pio platformio idf.py west", everyday="run build test check size"),
    Entry("trivy", everyday="fs config"),
    Entry("ollama", everyday="list ls ps show"),
    Entry("linctl", everyday="issue|project|comment|team|user/list|get|search whoami"),
    Entry("aerospace", everyday="list-*"),
    Entry("scutil", everyday_with="--get --dns --proxy"),
    Entry("pacman", everyday_with="-Q -Qs -Qi -Ql -Qo -Ss -Si -F"),
    Entry("pm2", everyday="list ls status logs"),
    Entry("adb", everyday="devices logcat version wait-for-device"),
    Entry("simctl", everyday="list boot shutdown install launch terminate io bootstatus", destroys="erase"),
    Entry("xcode-select", everyday_with="-p --print-path"),
    Entry("dpkg rpm", everyday_with="-l -L -s -q -qa --list --print-architecture"),
    Entry("nvidia-smi ifconfig", everyday="."),
    Entry("lsb_release system_profiler lsblk lsusb lspci vmstat iostat duf mdfind", files=Files(None)),
    Entry("dust", files=Files(LIST, text="-d -n")),
    Entry("glow csvlook csvstat csvcut csvgrep tomlq hexyl", files=Files(text="-c -d -m")),
    Entry("sd", files=Files(WRITE, skip=2, text="-f -n")),
    Entry("journalctl", does=[Does(effects.DESTROYS_DATA, "--vacuum-time|--vacuum-size|--vacuum-files")]),
    Entry("bd br backlog task-master openspec tk", everyday=_TRACKS_WORK),
    Entry("entire", everyday="status version explain search"),
    Entry(
        "jj",
        everyday="status st log diff show new describe desc bookmark/list file/list|show op/log root git/fetch",
        does=[Does(effects.DISCARDS_WORK, "abandon|restore")],
    ),
    Entry(
        "hg svn dolt",
        everyday="status st log diff info blame annotate summary",
        does=[Does(effects.DISCARDS_WORK, "revert|purge|strip", "update -C|--clean", "reset --hard")],
    ),
    Entry("wp drush atlas", destroys="reset|clean|empty|sql-drop"),
    Entry("modal databricks temporal snow", destroys="rm|terminate"),
    Entry("ldcli unleash grafana-cli", destroys="archive|uninstall"),
    Entry("certbot", destroys="revoke|unregister"),
    Entry("newfs newfs_apfs newfs_hfs newfs_msdos", does=[Does(effects.CHANGES_SYSTEM)]),
    Entry("age rage", does=[Does(effects.PRINTS_CREDENTIAL, "-d|--decrypt", unless="-o --output")], decodes=True),
]
