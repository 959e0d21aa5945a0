"""The errors that tlinker reports to its users. Each message names the cause and what to do."""


class TlinkerError(Exception):
    """The root of every error that is the input's or the machine's fault rather than a bug."""


class InputError(TlinkerError):
    """One file cannot be used. The rest of a batch can."""

    def __init__(self, path: str, problem: str, *, line: int | None = None) -> None:
        super().__init__(path, problem)
        self.path = path
        self.problem = problem
        self.line = line

    def kept(self) -> "InputError":
        """Itself, for a batch's report. With its traceback, it would hold the whole file in memory."""
        self.__cause__ = self.__context__ = self.__traceback__ = None
        return self

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}, line {self.line}"
        return f"{place}: {self.problem}"


class OutputError(TlinkerError):
    """A result cannot be written."""


class ModelError(TlinkerError):
    """A model or the spaCy pipeline is missing or damaged."""


class WorkspaceError(TlinkerError):
    """The workspace cannot be opened, read or written."""


class TeamError(TlinkerError):
    """People or their assignments cannot be changed as asked."""


class AccessError(TlinkerError):
    """Whoever asked is not signed in, or may not do this."""


class StudyError(TlinkerError):
    """A study cannot be made, changed or reported on as asked."""


def first_line(error: Exception) -> str:
    """Of a library's error, to quote in one of these."""
    return (str(error).splitlines() or [type(error).__name__])[0]
