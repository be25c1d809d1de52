"""Programs that change the machine, and those that keep its secrets."""

from gatepost.known.password_options import JOINED, SPACED
from gatepost.known.programs import effects
from gatepost.known.programs.entry import Does, Entry
from gatepost.model.command import Wraps

ENTRIES = [
    Entry(
        "systemctl",
        everyday="status show cat is-active is-enabled list-*",
        does=[
            Does(effects.RUNS_LATER, "enable|reenable|link|edit|mask|preset|set-environment"),
            Does(effects.CHANGES_INFRASTRUCTURE, "stop|restart|kill|disable|isolate|poweroff|reboot"),
        ],
    ),
    Entry("launchctl", everyday="list print", does=[Does(effects.RUNS_LATER, "load|bootstrap|enable|submit|setenv")]),
    Entry("crontab", everyday_with="-l", does=[Does(effects.RUNS_LATER, unless="-l")]),
    Entry("kill", everyday_with="-0 -l"),
    Entry(
        "sudo",
        wraps={".": Wraps("-u --user -g --group -h -p -C -D -R -T -U", assigns=True)},
        does=[Does(effects.TAKES_RIGHTS)],
    ),
    Entry("sudoedit pkexec gosu run0 nsenter unshare setpriv setcap", does=[Does(effects.TAKES_RIGHTS)]),
    Entry(
        "su runuser",
        wraps={".": Wraps(runs_operands=False, code_options="-c --command")},
        does=[Does(effects.TAKES_RIGHTS)],
    ),
    Entry("doas", wraps={".": Wraps("-u --user -g --group -h -p -C -D -R -T -U")}, does=[Does(effects.TAKES_RIGHTS)]),
    Entry("chroot", wraps={".": Wraps(own_operands=1)}, does=[Does(effects.TAKES_RIGHTS)]),
    Entry(
        """
            umount losetup swapon swapoff mkfs mkfs. mkswap fdisk sfdisk parted wipefs cryptsetup insmod rmmod
            modprobe shutdown reboot halt poweroff iptables ip6tables nft ufw pfctl useradd usermod userdel adduser
            sgdisk gdisk mke2fs groupadd
            passwd chpasswd chsh visudo csrutil spctl dscl setenforce
        """,
        does=[Does(effects.CHANGES_SYSTEM)],
    ),
    Entry("mount", everyday=".", does=[Does(effects.CHANGES_SYSTEM, "*", "-a|--all")]),
    Entry("sysctl", does=[Does(effects.CHANGES_SYSTEM, "-w")]),
    Entry(
        "diskutil",
        everyday="list info",
        does=[Does(effects.CHANGES_SYSTEM, "erase*|partition*|mount*|unmount*")],
        destroys="zerodisk|secureerase|deletevolume|deletecontainer|reformat",
    ),
    Entry("lvremove vgremove pvremove lvreduce blkdiscard", does=[Does(effects.DESTROYS_DATA)]),
    Entry("zfs zpool", everyday="list status get", destroys="rollback|labelclear|remove"),
    Entry(
        "lvm btrfs mdadm nvme dmsetup tmutil", destroys="*remove|remove-all|lvreduce|format|sanitize|zero-superblock"
    ),
    Entry("service", does=[Does(effects.CHANGES_INFRASTRUCTURE, "* stop|restart")]),
    Entry("nginx haproxy", everyday_with="-t", does=[Does(effects.CHANGES_INFRASTRUCTURE, "stop|quit -s", "-sf|-st")]),
    Entry("docker-credential- git-credential-", does=[Does(effects.PRINTS_CREDENTIAL, "get")]),
    Entry("aws-vault chamber", does=[Does(effects.PRINTS_CREDENTIAL, "export|env|read", "exec --json")]),
    Entry("infisical bws", does=[Does(effects.PRINTS_CREDENTIAL, "secrets|secret|export")]),
    Entry("lpass rbw keepassxc-cli", does=[Does(effects.PRINTS_CREDENTIAL, "show|get|export")]),
    Entry("ansible-vault", does=[Does(effects.PRINTS_CREDENTIAL, "view|decrypt")]),
    Entry("hf huggingface-cli", does=[Does(effects.PRINTS_CREDENTIAL, "auth token")]),
    Entry("security", does=[Does(effects.PRINTS_CREDENTIAL, "find-*-password|dump-keychain|export")]),
    Entry("secret-tool", does=[Does(effects.PRINTS_CREDENTIAL, "lookup|search")]),
    Entry("fnox", does=[Does(effects.PRINTS_CREDENTIAL, "get|export")]),
    Entry("keyring", does=[Does(effects.PRINTS_CREDENTIAL, "get")]),
    Entry("pass gopass history", does=[Does(effects.PRINTS_CREDENTIAL)]),
    Entry(
        "op",
        wraps={"run": Wraps(after_dashes=True)},
        does=[Does(effects.PRINTS_CREDENTIAL, "read|inject|item|document")],
    ),
    Entry("bw", does=[Does(effects.PRINTS_CREDENTIAL, "get|list|export")]),
    Entry(
        "vault",
        does=[Does(effects.PRINTS_CREDENTIAL, "read|print|token|login", "kv get")],
        destroys="disable|revoke",
        may_print_credential="kv",
    ),
    Entry(
        "gpg gpg2",
        does=[Does(effects.PRINTS_CREDENTIAL, "--export-secret-keys|--export-secret-subkeys|--export-secret-key")],
        decodes=True,
    ),
    Entry("sops", does=[Does(effects.PRINTS_CREDENTIAL, "-d|--decrypt", "decrypt")]),
    Entry("doppler", does=[Does(effects.PRINTS_CREDENTIAL, "secrets")]),
    Entry("getent", does=[Does(effects.PRINTS_CREDENTIAL, "shadow|gshadow")]),
    Entry("fc", does=[Does(effects.PRINTS_CREDENTIAL, "-l")]),
    Entry("at batch systemd-run update-rc.d chkconfig schtasks", does=[Does(effects.RUNS_LATER)]),
    Entry("7z 7za rar unrar", passwords={"-p": JOINED}),
    Entry("keytool", passwords={"-storepass": SPACED, "-keypass": SPACED}),
    Entry("ssh-keygen", does=[Does(effects.DESTROYS_DATA, "-R")], passwords={"-N": SPACED, "-P": SPACED}),
    Entry("basenc uudecode", decodes=True),
]
