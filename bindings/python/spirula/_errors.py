"""The one exception of the package."""


class Error(Exception):
    """What is wrong with a module or with the data for it, and where. It prints as the `spirula` command shows it.

    Attributes:
        kind: The step that failed: "syntax", "malformed", "invalid", "unencodable", "pass", "link", "argument",
            "limit" or "run".
        message: What is wrong, without the place. The wording may change between releases.
        file: The name of the input, if the error is in one.
        line: In a text, from 1. Else None.
        column: In a text, in bytes from 1. Else None.
        word: In a binary, the offset of the instruction in 32-bit words. Else None.
    """

    def __init__(
        self,
        text: str,
        *,
        kind: str = "argument",
        message: str | None = None,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
        word: int | None = None,
    ) -> None:
        super().__init__(text)
        self.kind = kind
        self.message = text if message is None else message
        self.file = file
        self.line = line
        self.column = column
        self.word = word
