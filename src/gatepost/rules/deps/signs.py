"""The signs that an ordinary update does not leave: each one's rule, kind and words."""

from __future__ import annotations

from gatepost.model.finding import GAIN, Rule
from gatepost.model.gain import Gain, Kind
from gatepost.model.package import Fault
from gatepost.rules.deps.texts import SOURCE, TAMPERED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.finding import Risk


class Sign:
    """One problem, found in one place."""

    def __init__(self, rule: Rule, risk: Risk, gain: Gain, content: str, host: str = "") -> None:
        self.rule = rule
        self.risk = risk
        self.gain = gain
        # What an approval binds to.
        self.content = content
        # The host that an approval makes known, if any.
        self.host = host


class Problem:
    def __init__(self, rule: Rule, kind: Kind, wording: str, *, risk: Risk | None = None) -> None:
        self.rule = rule
        self.risk = risk or rule.risk
        self.kind = kind
        # With `{}` for the subject.
        self.wording = wording

    def about(self, subject: str, content: str, host: str = "") -> Sign:
        return Sign(self.rule, self.risk, Gain(self.kind, subject, self.wording), content, host)


NEW_HASH = Problem(TAMPERED, Kind.RELEASE_REPLACED, "{} has a new hash for the same version")
EXTRA_HASH = Problem(TAMPERED, Kind.RELEASE_REPLACED, "{} has an extra hash for the same version")
NEW_COMMIT = Problem(TAMPERED, Kind.RELEASE_REPLACED, "{} has a new commit for the same version")
NEW_URL = Problem(TAMPERED, Kind.RELEASE_REPLACED, "{} has a new URL for the same version")
LOST_HASH = Problem(TAMPERED, Kind.HASH_LOST, "{} lost its hash")
UNKNOWN_HASH = Problem(TAMPERED, Kind.HASH_LOST, "{} has a weaker hash, of an unknown kind")
MOVED_UNCHECKED = Problem(TAMPERED, Kind.HASH_LOST, "{} has another source, and a hash that cannot be compared")
CONFUSION = Problem(TAMPERED, Kind.PACKAGE_SOURCE, "{} left its private registry for another (dependency confusion)")
LOGIN_IN_URL = Problem(TAMPERED, Kind.LOGIN_IN_URL, "{} has credentials in its URL")

# These lose a check, and show no other code. Stored approvals know them by this rule.
WEAKER_HASH = Problem(TAMPERED, Kind.HASH_LOST, "{} has a weaker hash", risk=GAIN)
OTHER_ALGORITHM = Problem(TAMPERED, Kind.HASH_LOST, "{} has a hash of another kind", risk=GAIN)
UNLOCKED = Problem(TAMPERED, Kind.LOCK_LOST, "{} is no longer locked, nor is any other package", risk=GAIN)

NEW_SOURCE = Problem(SOURCE, Kind.HOST, "a new source at {}")
OTHER_REPOSITORY = Problem(SOURCE, Kind.PACKAGE_SOURCE, "{} comes from another repository")
LOST_PIN = Problem(SOURCE, Kind.LOOSER_PIN, "{} is no longer pinned to a commit")
LOST_TLS = Problem(SOURCE, Kind.TLS_LOST, "{} is now fetched without TLS")

# What the readers find in a single version of a file.
BY_FAULT = {
    Fault.OTHER_PACKAGE: Problem(
        TAMPERED, Kind.CONTRADICTION, "{} has a URL or file name of another package or version"
    ),
    Fault.OTHER_DOWNLOAD: Problem(TAMPERED, Kind.CONTRADICTION, "{} has a source and a download that disagree"),
    Fault.UNASKED_PATCH: Problem(TAMPERED, Kind.CONTRADICTION, "{} has a patch that nothing asks for"),
    Fault.TREES_DISAGREE: Problem(TAMPERED, Kind.CONTRADICTION, "its two trees disagree about {}"),
    Fault.UNCHECKED_INDEX: Problem(TAMPERED, Kind.TLS_LOST, "it turns off certificate checks for the index {}"),
    Fault.UNVERIFIED: Problem(TAMPERED, Kind.CHECK_LOST, "it no longer verifies {}"),
}


def left_registry(new_kind: str) -> Problem:
    return Problem(SOURCE, Kind.PACKAGE_SOURCE, "{} now comes from " + new_kind + ", not a registry")


def new_host(package: str) -> Problem:
    """Its subject is the host."""
    return Problem(SOURCE, Kind.HOST, package + " comes from a new host, {}")


def alias_of(real_name: str, *, is_declared: bool) -> Problem:
    return Problem(SOURCE if is_declared else TAMPERED, Kind.ALIAS, "{} is now an alias of " + real_name)
