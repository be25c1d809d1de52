"""Programs that only run another command. `$` is a prompt that was copied with its command."""

from gatepost.known.programs.entry import Entry
from gatepost.model.command import Wraps

ENTRIES = [
    Entry(
        """
            builtin nohup setsid busybox noglob chronic unbuffer entr caffeinate xcrun ccache sccache valgrind nocorrect
        """,
        wraps={".": Wraps()},
    ),
    Entry("timeout gtimeout", wraps={".": Wraps("-s --signal -k --kill-after", own_operands=1)}),
    Entry("taskset chrt repeat", wraps={".": Wraps(own_operands=1)}),
    Entry("direnv", wraps={"exec": Wraps(own_operands=1)}, everyday="status version", prints_setup="hook export"),
    Entry("starship zoxide atuin oh-my-posh", prints_setup="init"),
    Entry("ssh-agent dircolors", prints_setup="."),
    Entry("cross-env $", wraps={".": Wraps(assigns=True)}),
    Entry("script", wraps={".": Wraps("-c --command -t -T -O -I -B", own_operands=1, code_options="-c --command")}),
    Entry("nice", wraps={".": Wraps("-n --adjustment")}),
    Entry("ionice", wraps={".": Wraps("-c -n -p --class --classdata")}),
    Entry("stdbuf", wraps={".": Wraps("-i -o -e --input --output --error")}),
    Entry("strace", wraps={".": Wraps("-o -e -p -s -E -P -u")}),
    Entry("flock", wraps={".": Wraps("-w --timeout -E -c --command", own_operands=1, code_options="-c --command")}),
    Entry("xvfb-run", wraps={".": Wraps("-n -s -f -e --server-args")}),
    Entry(
        "dotenv dotenv-cli dotenvx env-cmd",
        wraps={".": Wraps("-e -f -v -c --file --env-file"), "run": Wraps("-e -f --file --env-file")},
        env_file_options="-e -f --file",
    ),
    Entry("watch", wraps={".": Wraps("-n --interval")}),
    Entry(
        "xargs",
        wraps={".": Wraps("-a --arg-file -d --delimiter -E -I -J -L -n -P -s --max-args --max-procs --max-chars")},
    ),
    Entry("parallel", wraps={".": Wraps("-j --jobs -a --arg-file -I -n -N -S --sshlogin")}),
    Entry("arch", wraps={".": Wraps("-arch -d -e")}, everyday="."),
    Entry(
        "rtk",
        wraps={
            ".": Wraps(renames={"read": "cat", "smart": "cat", "json": "cat", "log": "cat", "lint": "eslint"}),
            "test err proxy summary": Wraps(),
        },
    ),
    Entry("nix-shell", wraps={".": Wraps(runs_operands=False, code_options="--run --command")}),
]

# Among an unknown program's arguments, a command is sure to follow one of these.
BEFORE_A_COMMAND = ("--", "-c", "--command", "--cmd", "--run", "--exec", "-x", "-s", "exec", "run", "x")
# Programs whose names are also common subcommands, or start a sentence.
ALSO_PLAIN_WORDS = """
    at batch mail pass history set export declare env install mount umount shutdown reboot halt passwd source cp mv
    ln mkdir touch patch link unlink trash split sort join head tail diff file find look size tree read test zip unzip
    tar date hash alias http https ftp su security format np truncate service more less comm expand fold strings
"""
