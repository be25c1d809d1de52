"""What the `cron` rules watch."""

from __future__ import annotations

from gatepost.rules.trigger import Trigger

TYPE_CHECKING = False
if TYPE_CHECKING:
    pass

TABLES = (
    *("crontab", "*.crontab", "*.cron", "*-crontab", "*_crontab", "crontab.txt", "crontab.j2", "*.cron.j2", "cronfile"),
    *("anacrontab", "cron.d/", "*.cron.d", "crontabs/", "spool/cron/"),
)
JOBS = ("cron.hourly/", "cron.daily/", "cron.weekly/", "cron.monthly/", "etc/periodic/", "config/schedule.rb")
UNITS = (
    *("*.service", "*.timer", "*.path", "*.socket", "*.service.d/", "*.timer.d/", "systemd/user/", "systemd/system/"),
    *("*.service.in", "*.service.j2", "*.timer.in", "*.timer.j2"),
)
LAUNCHD = ("launchagents/", "launchdaemons/")
STARTUP = (
    *(
        ".bashrc",
        "bash.bashrc",
        ".bash_profile",
        ".bash_login",
        ".bash_logout",
        ".bash_aliases",
        ".profile",
        "etc/profile",
    ),
    *(".zshrc", ".zprofile", ".zshenv", ".zlogin", ".zlogout", ".cshrc", ".tcshrc", ".kshrc", ".xprofile", ".xinitrc"),
    *("config.fish", "fish/conf.d/", "profile.d/", "rc.local", "init.d/", ".config/autostart/", "xdg/autostart/"),
    *("authorized_keys", "authorized_keys2", ".ssh/rc", ".ssh/config", "sudoers", "sudoers.d/", "ld.so.preload"),
    *(".gitconfig", ".config/git/config", ".ripgreprc", "profile.ps1", "*_profile.ps1", "programs/startup/"),
)

TRIGGERS = (Trigger("schedules", paths=(*TABLES, *JOBS, *UNITS, *LAUNCHD, *STARTUP, "*.plist")),)
