"""Which arguments of which programs are files, and what happens to them."""

from __future__ import annotations

from gatepost.model.command import DELETE, LIST, READ, WRITE


class Files:
    """How a program treats its arguments. Options are listed with spaces between them.

    `operands` is what it does to its operands, once the first `skip` are left out (a pattern, a mode). The options
    in `instead` stand in for those. `text` options take a value that is no file, `reads` and `writes` one that is.
    With an option in `edits` the operands are written. `last` is what happens to the last operand, if that differs.
    """

    def __init__(
        self,
        operands: str | None = READ,
        *,
        skip: int = 0,
        instead: str = "",
        text: str = "",
        reads: str = "",
        writes: str = "",
        edits: str = "",
        last: str | None = None,
        recursive: str | bool = "",
    ) -> None:
        self.operands = operands
        self.skip = skip
        self.instead = instead
        self.text = text
        self.reads = reads
        self.writes = writes
        self.edits = edits
        self.last = last
        self.recursive = recursive


def _each(names: str, files: Files) -> dict[str, Files]:
    return dict.fromkeys(names.split(), files)


_SEARCH_TEXT = """-e --regexp -A -B -C -m --max-count --include --exclude --exclude-dir --context --after-context
    --before-context --label"""
_COPIES_BELOW = "-r -R -a --recursive --archive"

# Every program here is familiar. What it does to files is all that there is to judge.
FILE_PROGRAMS = {
    **_each(
        """echo printf true false : pwd cd pushd popd dirs sleep seq expr basename dirname which whereis type command
        hash uname whoami id groups hostname nproc arch uptime tr yes wait exit return break continue shift set shopt
        unset export declare typeset local readonly read mapfile readarray getopts let (( trap alias unalias umask
        ulimit jobs disown clear tput tty locale getconf printenv ps pgrep free cal bc factor uuidgen sw_vers lscpu
        sync help man whatis exec env deactivate times lsof vm_stat logname""",
        Files(None),
    ),
    **_each(
        """cat tac nl wc rev od hexdump strings cmp comm paste fold fmt expand unexpand column less more bat batcat zcat
        gzcat bzcat xzcat zless md5 md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum cksum b2sum base32 pr
        tsort look nm objdump readelf otool ldd size cloc tokei scc delta colordiff sdiff diff3 zipinfo numfmt xsv""",
        Files(text="--language"),
    ),
    **_each("head tail", Files(text="-n -c --lines --bytes")),
    **_each("cut join", Files(text="-d -f -c -b -t --delimiter --fields --output-delimiter")),
    **_each("sort shuf iconv base64", Files(text="-k -t -S", writes="-o --output")),
    **_each("uniq xxd", Files(text="-f -s -w -l -g", last="output")),
    **_each("split csplit", Files(text="-l -b -n -a", last="output")),
    **_each(
        "ls du df stat file realpath readlink exa eza lsd",
        Files(LIST, text="-I --ignore --exclude --format", reads="--files0-from --files-from"),
    ),
    **_each("test [ [[", Files(None)),
    **_each(
        "grep egrep fgrep zgrep",
        Files(
            skip=1, instead="-e --regexp -f --file", text=_SEARCH_TEXT, reads="-f --file", recursive="-r -R --recursive"
        ),
    ),
    "rg": Files(
        skip=1,
        instead="-e --regexp -f --file --files",
        text=_SEARCH_TEXT + " -g --glob --iglob -t --type -T --type-not -r --replace --color --pre",
        reads="-f --file",
        recursive=True,
    ),
    **_each("ag ack", Files(skip=1, instead="--match", text="-m -G --ignore --ignore-dir --match", recursive=True)),
    **_each(
        "sed gsed",
        Files(
            skip=1,
            instead="-e --expression -f --file",
            text="-e --expression",
            reads="-f --file",
            edits="-i -I --in-place",
        ),
    ),
    **_each("awk gawk mawk nawk", Files(skip=1, instead="-f --file", text="-F -v -i", reads="-f --file", edits="-i")),
    **_each(
        "jq yq gojq",
        Files(
            skip=1,
            instead="-f --from-file",
            text="--indent -o -p",
            reads="-f --from-file",
            edits="-i --inplace --in-place",
        ),
    ),
    **_each("fd fdfind", Files(LIST, skip=1, text="-e -t -d -E --extension --type --exclude")),
    **_each(
        "cp install ditto",
        Files(last=WRITE, text="-S --suffix -m --mode -o -g", writes="-t --target-directory", recursive=_COPIES_BELOW),
    ),
    "rsync": Files(last=WRITE, text="--exclude --include -f --filter -e --rsh", recursive=_COPIES_BELOW),
    **_each("rm unlink trash", Files(DELETE, recursive="-r -R --recursive")),
    **_each(
        "chmod chown chgrp chattr chflags setfacl",
        Files(WRITE, skip=1, instead="--reference", recursive="-R --recursive"),
    ),
    **_each("touch tee sponge mkfifo truncate dos2unix unix2dos", Files(WRITE, text="-d -t -s --date --size -r")),
    **_each("gzip gunzip bzip2 bunzip2 xz unxz zstd", Files(writes="-o")),
    "date": Files(None, reads="-f --file"),
    "diff": Files(text="-x --exclude -I -U --label", recursive="-r --recursive"),
    "tree": Files(LIST, text="-I -P -L", writes="-o"),
    "mv": Files(DELETE, last=WRITE, text="-S --suffix", writes="-t --target-directory"),
    "ln": Files(last=WRITE, writes="-t --target-directory"),
    "rmdir": Files(DELETE),
    "shred": Files(DELETE, text="-n -s"),
    "mkdir": Files(WRITE, text="-m --mode"),
    "mktemp": Files(None, writes="-p --tmpdir"),
    "patch": Files(WRITE, text="-p", reads="-i --input", writes="-o --output -d --directory -r"),
    "unzip": Files(text="-x -P", writes="-d"),
    "zip": Files(text="-P", recursive="-r"),
    "tar": Files(text="--exclude --transform --strip-components", reads="-T --files-from -X", recursive=True),
    "find": Files(LIST),
    "dd": Files(None),
}

# For any other program.
OUTPUT_OPTIONS = """
    -o --output --out --outfile --out-file --output-file --outdir --out-dir --outDir --output-dir --dest --destination
    --target-dir --prefix --junitxml --junit-xml --basetemp --log-file --logfile --report-file --outputFile
    --cache-dir --pack-destination --install-dir --output-path -coverprofile -cpuprofile -memprofile -out -trace
"""
OWN_OUTPUT_OPTIONS = {
    "pip": "-t --target --root -d -w",
    "uv": "--target",
    "cargo": "--root",
    "cmake": "-B",
    "javac": "-d",
}
TEXT_OPTIONS = """-k -m --message --grep --exclude --ignore --ignore-pattern --ignore-path --skip --filter --format -run
    -skip -bench --testNamePattern --title --body --description --query --jq --template --base --base-href --public-path
    --base-url --root-path -ldflags --entrypoint --workdir"""
# They rewrite the files that they are given, always or with one of these options.
FORMATTERS = frozenset(
    {"black", "isort", "rustfmt", "yapf", "autopep8", "stylua", "vi", "vim", "nvim", "nano", "ed", "ex", "emacs"}
)
REWRITE_OPTIONS = frozenset({"--write", "--fix", "-w", "--in-place", "format"})
