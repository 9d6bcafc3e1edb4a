"""The `spirula` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command line of this process, and gives its exit status."""
    # Python's handler would only act once the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_program(["spirula" if __name__ == "__main__" else sys.argv[0], *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
