"""Verdicts, risks, rules and what a rule finds."""

from __future__ import annotations

from gatepost.text import digest, digests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, Final, Literal

    from gatepost.model.gain import Gain

    Verdict = Literal["allow", "review", "block"]
    Risk = Literal["routine", "gain", "danger"]
    # A kind (host, package, command, variable, script) and a name.
    Subject = tuple[str, str]

ALLOW: Final = "allow"
REVIEW: Final = "review"
BLOCK: Final = "block"
VERDICTS: tuple[Verdict, ...] = (ALLOW, REVIEW, BLOCK)

# Proved to grant nothing that an edit to a test, or a bot's version bump, does not have already.
ROUTINE: Final = "routine"
# Something new to weigh, a check lost, or whatever cannot be told.
GAIN: Final = "gain"
# A known shape of attack, or a leak.
DANGER: Final = "danger"
RISKS: tuple[Risk, ...] = (ROUTINE, GAIN, DANGER)

# The kind of subject by which a yes to installing a package covers it in manifests and lockfiles.
DEPENDENCY = "dependency"


def worst(findings: Iterable[Finding]) -> Verdict:
    return max((finding.verdict for finding in findings), key=VERDICTS.index, default=ALLOW)


# A lockfile's finding has thousands of marks, and is asked for its fingerprint a dozen times.
_fingerprints: dict[tuple[str, str, frozenset[str]], str] = {}


class Finding:
    """One thing for a person to look at. Rules make them with `Rule.finding`."""

    def __init__(
        self,
        rule: str,
        verdict: Verdict,
        message: str,
        fix: str,
        *,
        risk: Risk = GAIN,
        path: str | None = None,
        line: int | None = None,
        marks: Iterable[str] = (),
        subjects: Iterable[Subject] = (),
        gains: Iterable[Gain] = (),
        details: dict[str, Any] | None = None,
    ) -> None:
        self.rule = rule
        self.verdict = verdict
        # The rule says what kind of thing changed, and this says how much it matters.
        self.risk = risk
        self.message = message
        self.fix = fix
        self.path = path
        self.line = line
        # Digests of the pieces of content that an approval binds to.
        self.marks = frozenset(marks)
        # What is new here. An approval makes these known, and tracing looks them up.
        self.subjects = tuple(subjects)
        # What the change makes possible, as data.
        self.gains = tuple(gains)
        # The message's facts as JSON values, for reports that draw tables.
        self.details = details
        self.commit: str | None = None
        # Where tracing saw a subject: a label and a time.
        self.source: str | None = None
        # Object ids before and after, from which `approve` shows the diff.
        self.blobs: tuple[str | None, str | None] = (None, None)

    @property
    def family(self) -> str:
        return self.rule.partition(".")[0]

    @property
    def gain_kinds(self) -> list[str]:
        return list(dict.fromkeys(gain.kind.value for gain in self.gains))

    @property
    def subjects_to_keep(self) -> list[Subject]:
        """For state on disk. A command may hold a secret, and approving one makes nothing else known."""
        return [subject for subject in self.subjects if subject[0] != "command"]

    @property
    def fingerprint(self) -> str:
        """The same wherever the same content is found, whatever its line or commit."""
        key = (self.rule, self.path or "", self.marks)
        if key not in _fingerprints:
            _fingerprints[key] = digest(self.rule, self.path or "", *sorted(self.marks))
        return _fingerprints[key]

    def copy(self) -> Finding:
        same = Finding.__new__(Finding)
        vars(same).update(vars(self))
        return same

    def __repr__(self) -> str:
        return f"<{self.verdict} {self.rule} {self.path}:{self.line} {self.message!r}>"


class Rule:
    """A rule's id, default verdict and documentation: the source of `explain` and docs/rules.md."""

    def __init__(
        self,
        id: str,
        verdict: Verdict,
        *,
        summary: str,
        why: str,
        fix: str,
        risk: Risk = GAIN,
        before: str = "",
        after: str = "",
    ) -> None:
        self.id = id
        self.verdict = verdict
        # Of a finding that is given none of its own.
        self.risk = risk
        self.summary = summary
        self.why = why
        self.fix = fix
        # An example: `before` passes and `after` is found.
        self.before = before
        self.after = after

    def finding(
        self,
        message: str,
        *,
        content: Iterable[str | bytes],
        risk: Risk | None = None,
        path: str | None = None,
        line: int | None = None,
        fix: str | None = None,
        subjects: Iterable[Subject] = (),
        gains: Iterable[Gain] = (),
        details: dict[str, Any] | None = None,
    ) -> Finding:
        """`content` is what an approval binds to: only its digests are kept.

        Give it as small pieces with no line numbers, such that the pieces of two changes in a
        row cover those of their squash. `Change.edit` does so for a whole file.
        """
        return Finding(
            self.id,
            self.verdict,
            message,
            fix or self.fix,
            risk=risk or self.risk,
            path=path,
            line=line,
            marks=digests(content),
            subjects=subjects,
            gains=gains,
            details=details,
        )
