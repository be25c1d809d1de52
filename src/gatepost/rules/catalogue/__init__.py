"""Which paths and keywords reach which rules. Every commit loads all of it, so it is plain data."""

from gatepost.rules.catalogue import (
    agent,
    autorun,
    ci,
    credential,
    cron,
    deps,
    hidden,
    hook,
    path,
    policy,
    quarantine,
    remote,
)

TRIGGERS = tuple(
    trigger
    for family in (agent, autorun, ci, credential, cron, deps, hidden, hook, path, policy, quarantine, remote)
    for trigger in family.TRIGGERS
)
