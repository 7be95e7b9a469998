"""`dani export`."""

import click

export = click.Command("export")
