"""A danger, and those that are the same in every CI system."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from gatepost.known.ci_actions import AGENT_CHECKS_OFF, AGENT_SHELL_TOOLS
from gatepost.known.ci_commands import NAMES_DEFAULT_REGISTRY
from gatepost.known.programs.forges import PUBLIC_HOSTS
from gatepost.model.context import Context
from gatepost.model.gain import Gain, Kind
from gatepost.parsers.urls import Url, parse_url
from gatepost.rules.ci.dangers.machine import REGISTRY_SCHEME, Sink, Use
from gatepost.rules.ci.dangers.marks import Mark, Sort, names_of
from gatepost.rules.ci.standing import JOB_TOKEN
from gatepost.rules.ci.systems import is_automation
from gatepost.rules.remote.trusted_hosts import is_new, is_trusted, name_of, owner_counts
from gatepost.text import listing, short

_EXPOSURES = {"log": "printed to the log", "artifact": "saved in an artifact", "post": "posted for anyone to read"}
CHECKS_OFF = "its permission checks are off"
_FIXES = {
    Kind.SECRET_SENT: "Take this out. If the host is meant to have it, ask the repository's owner to review it.",
    Kind.SECRET_EXPOSED: "Give each step only the secrets that it needs, by name, and neither print nor upload them.",
    Kind.ALL_SECRETS: "Give each step only the secrets that it needs, by name.",
    Kind.EVENT_TEXT: 'Pass the text in a variable, as a quoted argument such as "$TITLE", and never run it.',
    Kind.PULL_REQUEST_CODE: "Run a pull request's code only under pull_request, on a hosted runner, with no secrets.",
    Kind.STEERED_AGENT: "Let only people with write access start the agent, and keep strangers' text from it.",
    Kind.DOWNLOAD_RUN: "Keep the script in the repository, or install the tool from a pinned package or action.",
    Kind.ENCODED_RUN: "Write the commands out, so that a reviewer can read them.",
}


class Site(NamedTuple):
    """Where a danger is."""

    job: str
    step: str
    # The files on the way from the workflow to the step.
    files: tuple[str, ...]
    # The step as it is written. An approval binds to it.
    text: str
    # A piece of text by which to find its line.
    anchor: str = ""


class Danger(NamedTuple):
    """Two with the same gain are the same danger, and it is new again when it has more at stake."""

    gain: Gain
    site: Site
    # The triggers, secrets, permissions and runners that make it matter.
    stakes: frozenset[str] = frozenset()
    host: str = ""
    # A download from a known host, in a job without privileges. It shows later that the step was there before them.
    is_latent: bool = False
    # With a known host, it counts only where it was latent.
    needs_precedent: bool = False

    @property
    def fix(self) -> str:
        return _FIXES[self.gain.kind]


def at_stake(held: list[str]) -> str:
    return f", in a job with {listing(held, 3)}" if held else ""


def leaks(sink: Sink, site: Site, context: Context) -> Iterator[Danger]:
    if sink.use is Use.SENT:
        urls = [url for url in sink.urls if not _may_be_default_registry(url, sink.arguments, context)]
        yield from secrets_sent(sink.marks, urls, site, context)
    elif sink.use in (Use.PRINTED, Use.POSTED):
        yield from secrets_exposed(sink.marks, "log" if sink.use is Use.PRINTED else "post", site)


def secrets_sent(marks: set[Mark], urls: Sequence[Url], site: Site, context: Context) -> Iterator[Danger]:
    sent = {name: _secret(name) for name in names_of(marks, Sort.SECRET)}
    sent = sent or dict.fromkeys(names_of(marks, Sort.PRIVATE), "{} is")
    for url in urls if sent else ():
        # A token that goes to its forge's API is being used, not leaked.
        if url.host not in PUBLIC_HOSTS and is_new(url, context) and not _is_usual_login(url, set(sent), context):
            host = short(url.host, 60)
            for name, what in sent.items():
                gain = Gain(Kind.SECRET_SENT, short(name), f"{what} sent to new host {host}", detail=host)
                yield Danger(gain, site, host=url.host)


def _may_be_default_registry(url: Url, command: str, context: Context) -> bool:
    """No list says where that is, so the host is still new. If the tree names another such domain, one is a fake."""
    name = next((name for pattern, name in NAMES_DEFAULT_REGISTRY.items() if re.match(pattern, command)), "")
    if not name or url.scheme != "https" or url.user:
        return False
    domain = re.compile(rf"(?:(?:api|www)\.)?({name}\.[a-z]+)")
    own = domain.fullmatch(url.host)
    known = (*context.base.facts("host"), *context.base.facts("registry")) if own else ()
    return own is not None and all(other[1] == own[1] for other in map(domain.fullmatch, known) if other)


def _is_usual_login(url: Url, secrets: set[str], context: Context) -> bool:
    """The job's own token is how a job logs in to its forge's registry. And no survey of hosts sees a bare name."""
    if url.scheme != REGISTRY_SCHEME:
        return False
    if secrets <= {JOB_TOKEN, "CI_JOB_TOKEN"}:
        return True
    named = re.compile(rf"(?im)^[^#\n]*?(?<![\w.-]){re.escape(url.host)}(?![\w.-])".encode())
    files = filter(is_automation, context.base.paths())
    return any(named.search(context.base.read(path) or b"") for path in files)


def secrets_exposed(marks: set[Mark], where: str, site: Site) -> Iterator[Danger]:
    """`where` is `log`, `artifact` or `post`."""
    for name in names_of(marks, Sort.SECRET):
        # The job's own token ends with the job, and is masked until then.
        if name not in (JOB_TOKEN, "CI_JOB_TOKEN") or where != "log":
            wording = f"{_secret(name)} {_EXPOSURES[where]}"
            yield Danger(Gain(Kind.SECRET_EXPOSED, short(name), wording, detail=where), site)


def unseen_code_run(
    marks: set[Mark], held: list[str], is_privileged: Callable[[], object], site: Site, context: Context
) -> Iterator[Danger]:
    for url in filter(None, map(parse_url, names_of(marks, Sort.DOWNLOAD))):
        by_owner = owner_counts(url) and not re.fullmatch("x?", url.owner)
        if not is_trusted(url, context.trusted_hosts):
            is_known = not is_new(url, context, by_owner)
            wording = f"a download from {'' if is_known else 'new host '}{{}} is run as code{at_stake(held)}"
            gain = Gain(Kind.DOWNLOAD_RUN, short(name_of(url, by_owner), 60), wording)
            is_latent = is_known and not is_privileged()
            yield Danger(gain, site, frozenset(held), url.host, is_latent, needs_precedent=is_known)
    if names_of(marks, Sort.ENCODED):
        yield Danger(Gain(Kind.ENCODED_RUN, "", f"encoded text is run as code{at_stake(held)}"), site, frozenset(held))


def agent_powers(settings: str) -> list[str]:
    text = re.sub(r"""--disallowed-?tools[ =]+(?:"[^"]*"|'[^']*'|\S+)""", "", settings.lower())
    powers = []
    if any(sign in text for sign in AGENT_CHECKS_OFF):
        powers.append(CHECKS_OFF)
    if re.search(AGENT_SHELL_TOOLS, text):
        powers.append("it can run commands")
    return powers


def _secret(name: str) -> str:
    return "all secrets are" if name == "*" else "secret {} is"
