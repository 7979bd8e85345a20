"""webclass serve"""

import click

from webclass.api import connect


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Any address but loopback needs WEBCLASS_TOKEN.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8470, show_default=True, help="Give 0 for any free port."
)
@click.option(
    "--allow-host", "names", multiple=True, metavar="NAME", help="Answer to this host name too. Needs WEBCLASS_TOKEN."
)
def command(host: str, port: int, names: tuple[str, ...]) -> None:
    """Browse and correct the tables in a web page.

    The same server offers a JSON API. It can run while a crawl writes.

    \b
    Example:
      webclass serve --port 8470
    """
    from webclass.config import setting
    from webclass.mediator.web.access import Access
    from webclass.mediator.web.app import listen

    access = Access.of(host, names, setting("WEBCLASS_TOKEN"))
    with connect() as mediator:
        server, address = listen(mediator, access, host, port)
        click.echo(f"Serving {mediator.database.name} at {address} (Ctrl-C stops it)")
        server.run()
