import typer

commands = typer.Typer(no_args_is_help=True, help="Build and use the marker model of Lapata & Lascarides.")
