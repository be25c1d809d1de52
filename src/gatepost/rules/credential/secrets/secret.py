"""A secret value, and where it lies."""

TOKEN = "token"
PRIVATE_KEY = "private key"
URL_PASSWORD = "URL password"
NAMED_VALUE = "named value"

LETTERS_AND_DIGITS = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"


class Secret:
    def __init__(self, kind: str, label: str, start: int, end: int, value: bytes, *, generated: bool = True) -> None:
        self.kind = kind
        # Safe to print, and able to start a sentence.
        self.label = label
        self.start = start
        self.end = end
        # Without the wrapping and escapes that it had in the file.
        self.value = value
        # False for a password that a person chose, which in a test or a manual is an illustration.
        self.generated = generated
        # True for keys struck in order, as in `a1b2c3`, which count only where `Finder` is asked for them.
        self.is_typed = False
        # True for a token's shape in the middle of something else, which alone is no finding.
        self.is_by_chance = False
        # True where any other reading of the value stands, since stored approvals are bound to that one.
        self.yields = False
