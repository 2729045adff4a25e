"""The command line. Each command imports what it needs when it runs, so that starting up stays quick."""

import os
import signal
import sys
import traceback
from pathlib import Path
from typing import Annotated

import typer

from maskbench import __version__
from maskbench.cli import answers, changes, checking, racing, variants, why
from maskbench.cli.streams import guard_streams
from maskbench.cli.terminal import say
from maskbench.contract import WrongPiece
from maskbench.system.blame import error_text, is_users_file, place_of_error
from maskbench.text.errors import BadInput
from maskbench.text.wording import one_line

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
app.command("list")(variants.list_variants)
# Unknown options pass through to these two, so that -3 is reported as a negative number.
app.command(context_settings={"ignore_unknown_options": True})(answers.solve)
app.command(context_settings={"ignore_unknown_options": True})(answers.table)
app.command()(checking.check)
app.command()(why.why)
app.command()(racing.run)
app.command()(racing.report)
app.command()(changes.gate)
app.command()(changes.history)
app.command()(variants.new)
app.command()(variants.init)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"maskbench {__version__}")
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Compare ways to write an algorithm: which are right, which is fastest, by how much, and why."""
    try:
        Path.cwd()
    except FileNotFoundError:
        raise BadInput("the working folder no longer exists: change to another") from None


def _run() -> int:
    try:
        return int(app(prog_name="maskbench", standalone_mode=False) or 0)
    except (KeyboardInterrupt, typer.Abort) as stop:
        # Typer takes any EOFError for the end of a prompt, and there are no prompts.
        return _report_unexpected(stop.__cause__) if isinstance(stop.__cause__, EOFError) else 128 + signal.SIGINT
    except WrongPiece as error:
        say(f"maskbench: {error}")
        return 1
    except FileExistsError as error:  # from making a folder
        say(one_line(f"maskbench: {error.filename} is a file, and a folder is needed"))
    except OSError as error:
        say(one_line(f"maskbench: {error.filename}: {error.strerror}") if error.filename else f"maskbench: {error}")
    except MemoryError:
        say("maskbench: there is not enough memory")
    except BadInput as error:
        say(f"maskbench: {error}")
    except typer.TyperException as error:
        say(f"maskbench: {error.format_message()}" if sys.argv[1:] else error.format_message())
    except Exception as error:
        return _report_unexpected(error)
    return 2


def _report_unexpected(error: Exception) -> int:
    """Print an error that nothing else has explained, and return the status.

    `solve` and `table` run a problem's own code in this process. Anything else that is raised is our bug.
    """
    frames = traceback.extract_tb(error.__traceback__)
    if any(is_users_file(frame.filename) for frame in frames):
        say(f"maskbench: {place_of_error(error)}: the problem's code raised {error_text(error)}")
        return 2
    say("".join(traceback.format_exception(error)) + "maskbench: this is a bug in maskbench, not in your input")
    return os.EX_SOFTWARE


def main() -> None:
    sys.set_int_max_str_digits(0)  # answers print in full; maskbench/reading/arguments.py bounds what is read
    terminated: list[int] = []

    def on_terminate(number: int, frame: object) -> None:
        terminated.append(number)
        raise KeyboardInterrupt

    signal.signal(signal.SIGTERM, on_terminate)
    output = guard_streams()
    status = _run()
    sys.stdout.flush()
    if status > 128:
        # Without waiting for busy threads. Each worker's watchdog sees this process go.
        os._exit(128 + terminated[0] if terminated else status)
    if isinstance(output.error, BrokenPipeError):
        status = status or 128 + signal.SIGPIPE
    elif output.error:
        say(f"maskbench: standard output cannot be written to: {output.error.strerror}")
        status = 2
    sys.exit(status)
