"""The `rerank` command. Each module here holds one thin `command`."""

import logging
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from rerank.errors import RerankError

# A module whose name starts with an underscore holds shared parts, not a command.
COMMANDS = sorted(path.stem.replace("_", "-") for path in Path(__file__).parent.glob("[a-z]*.py"))


class Commands(click.Group):
    """Imports only the command that was called, and turns failures into one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return import_module(f"rerank.cli.{cmd_name.replace('-', '_')}").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except Exception as error:
            if ctx.params["traceback"]:
                raise
            raise click.ClickException(_one_line(error)) from error


def _one_line(error: Exception) -> str:
    if isinstance(error, RerankError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "out of memory: free some, or split the input"
    first_line = next(iter(str(error).splitlines()), "")
    return f"{type(error).__name__}: {first_line} (`rerank --traceback ...` shows where)"


class Messages(logging.Handler):
    """Shows the library's notes on standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        click.echo(record.getMessage(), err=True)


@click.group(cls=Commands, context_settings={"show_default": True, "help_option_names": ["-h", "--help"]})
@click.option("--traceback", is_flag=True, help="Show the traceback of a failure.")
@click.version_option(package_name="concrete-rerank")
def main(traceback: bool) -> None:
    """Search for documents that are relevant and can be understood."""
    logger = logging.getLogger("rerank")
    logger.handlers = [Messages()]
    logger.setLevel(logging.INFO)
