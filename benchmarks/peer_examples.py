"""Read the true and false examples that four secret scanners keep beside their rules. None of their code is run."""

import random
import re
import string
import subprocess
import tarfile
from dataclasses import dataclass
from io import BytesIO
from re import _parser as regex_parser

import yaml

GO_TOKEN = re.compile(r'//[^\n]*|/\*.*?\*/|`[^`]*`|"(?:[^"\\\n]|\\.)*"|\[\]string|\.\.\.|:=|\w+(?:\.\w+)*|\S', re.S)
GO_TEST_ROW = re.compile(r'\binput:\s*(`[^`]*`|"(?:[^"\\\n]|\\.)*"),\s*want:\s*(nil|\[\]string\{\}?)')
ALPHABETS = {
    "utils.Numeric": "[0-9]",
    "utils.Hex": "[a-f0-9]",
    "utils.AlphaNumeric": "[a-z0-9]",
    "utils.AlphaNumericExtendedShort": "[a-z0-9_-]",
    "utils.AlphaNumericExtended": r"[a-z0-9=_\-]",
    "utils.AlphaNumericExtendedLong": r"[a-z0-9/=_+\-]",
}
CATEGORIES = {"CATEGORY_DIGIT": string.digits, "CATEGORY_WORD": string.ascii_letters + string.digits + "_"}


@dataclass(frozen=True)
class Example:
    source: str
    rule: str
    is_secret: bool
    text: str


def files_under(repository, folder):
    archive = subprocess.run(["git", "-C", repository, "archive", "HEAD", folder], capture_output=True, check=True)
    with tarfile.open(fileobj=BytesIO(archive.stdout)) as tar:
        return {member.name: tar.extractfile(member).read().decode() for member in tar if member.isfile()}


def yaml_examples(source, repository, folder):
    """Kingfisher and Titus write their rules in one format."""
    for name, text in files_under(repository, folder).items():
        for rule in (yaml.safe_load(text) or {}).get("rules", ()) if name.endswith((".yml", ".yaml")) else ():
            for key, is_secret in (("examples", True), ("negative_examples", False)):
                yield from (Example(source, rule["id"], is_secret, str(each)) for each in rule.get(key) or ())


def trufflehog_examples(repository):
    """The rows of its detectors' unit tests whose input is one literal. A row that wants no match is a false one."""
    for name, text in files_under(repository, "pkg/detectors").items():
        if name.endswith("_test.go") and not name.endswith("_integration_test.go"):
            for literal, wanted in GO_TEST_ROW.findall(text):
                is_secret = wanted not in ("nil", "[]string{}")
                yield Example("TruffleHog", name, is_secret, go_string(literal))


def betterleaks_examples(repository, unread):
    """Adds to `unread` each rule whose examples take more of Go than `GoReader` knows."""
    files = files_under(repository, "cmd/generate/config")
    helper = files["cmd/generate/config/utils/generate.go"].partition("func GenerateSampleSecrets")[2]
    templates = [go_string(found) for found in re.findall(r'(?m)^\t\t"[^"]+": +(".*"|`.*`),', helper)]
    for name, text in files.items():
        for function in text.split("\nfunc ")[1:] if "/rules/" in name else ():
            rule = re.search(r'RuleID:\s*"([^"]+)"', function)
            if not rule or "utils.Validate" not in function:
                continue
            try:
                true, false = GoReader(function, templates, random.Random(rule[1])).examples()
            except (KeyError, TypeError, ValueError, IndexError, re.error):
                unread.append(rule[1])
                continue
            yield from (Example("betterleaks", rule[1], True, each) for each in true or ())
            yield from (Example("betterleaks", rule[1], False, each) for each in false or ())


def go_string(literal):
    if literal.startswith("`"):
        return literal[1:-1]
    return literal[1:-1].encode("latin-1", "backslashreplace").decode("unicode_escape")


class GoReader:
    """Works out the strings, lists and helper calls that a rule's generator gives to `utils.Validate`."""

    def __init__(self, function, templates, chance):
        self.tokens = [token for token in GO_TOKEN.findall(function) if not token.startswith(("//", "/*"))]
        self.templates = templates
        self.chance = chance
        self.variables = {"nil": None, "r": None}
        self.at = 0

    def examples(self):
        while (token := self.take()) != "utils.Validate":
            if self.tokens[self.at] in (":=", "=") and not self.tokens[self.at + 1].startswith(("config.", "&")):
                self.take()
                self.variables[token] = self.expression()
        self.take()
        return self.items(")")[1:]

    def take(self):
        self.at += 1
        return self.tokens[self.at - 1]

    def skip(self, token):
        is_next = self.tokens[self.at] == token
        self.at += is_next
        return is_next

    def items(self, closer):
        values = []
        while not self.skip(closer):
            value = self.expression()
            values += value if self.skip("...") else [value]
            self.skip(",")
        return values

    def expression(self):
        value = self.operand()
        while self.skip("+"):
            value += self.operand()
        return value

    def operand(self):
        token = self.take()
        if token[0] in '"`':
            return go_string(token)
        if token[0].isdigit():
            return float(token)
        if token == "[]string" and self.skip("{"):
            return self.items("}")
        return self.call(token, *self.items(")")) if self.skip("(") else self.variables[token]

    def call(self, name, *given):
        match name:
            case "append":
                return [*(given[0] or ()), *given[1:]]
            case "secrets.NewSecret" | "secrets.NewSecretWithEntropy":
                return self.generate(regex_parser.parse(given[0]))
            case "utils.GenerateSampleSecret":
                return f'{given[0]}_api_token = "{given[1]}"'
            case "utils.GenerateSampleSecrets":
                named = (each.replace("{i}", given[0]).replace("{I}", given[0].upper()) for each in self.templates)
                return [each.replace("{s}", given[1]) for each in named]
            case "utils.Hex8_4_4_4_12":
                return "-".join(f"[0-9a-f]{{{length}}}" for length in (8, 4, 4, 4, 12))
            case "strings.Repeat":
                return given[0] * int(given[1])
            case "fmt.Sprintf":
                return given[0] % given[1:]
        return f"{ALPHABETS[name]}{{{given[0]}}}"

    def generate(self, pattern):
        return "".join(self.generate_piece(str(kind), value) for kind, value in pattern)

    def generate_piece(self, kind, value):
        match kind:
            case "LITERAL":
                return chr(value)
            case "ANY":
                return self.chance.choice(string.ascii_letters)
            case "IN":
                return self.chance.choice("".join(characters(str(part), detail) for part, detail in value))
            case "MAX_REPEAT":
                least, most, repeated = value
                count = self.chance.randint(least, max(least, 1) if most == regex_parser.MAXREPEAT else most)
                return "".join(self.generate(repeated) for _ in range(count))
            case "SUBPATTERN":
                return self.generate(value[-1])
            case "BRANCH":
                return self.generate(self.chance.choice(value[-1]))
        raise ValueError(kind)


def characters(kind, value):
    if kind == "RANGE":
        return "".join(map(chr, range(value[0], value[1] + 1)))
    return chr(value) if kind == "LITERAL" else CATEGORIES[str(value)]
