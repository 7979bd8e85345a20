"""Sends the queued reports, and decides which ones a failure delays."""

import time

from webclass.mediator.watches.channels import FAILURES, is_refusal, parts_of
from webclass.mediator.wording import printable
from webclass.store import Database
from webclass.store.curation import watches as stored
from webclass.store.curation.watches import Delivery

MOST_ATTEMPTS = 5  # at a report that a working channel refuses
PAUSE_SECONDS = 0.4  # between the parts of a report, since chat services limit their rate


def deliver(database: Database) -> tuple[int, list[str]]:
    """Sends the queued reports. Returns how many were delivered, and a line for each failure.

    While a receiver is down, its reports wait in order. A report that it rejects does not delay later ones.
    """
    with database.read() as connection:
        profiles, waiting = stored.all_profiles(connection), stored.undelivered(connection)
    delivered, problems, down = 0, [], set()
    for delivery in waiting:
        address = profiles[delivery.report.profile].channels.get(delivery.channel)
        if not address or address in down:
            continue
        try:
            delivered += _send(database, delivery, address)
        except FAILURES as failure:
            outlook = "the next run tries again"
            if not is_refusal(failure):
                down.add(address)
            elif _gives_up(database, delivery):
                outlook = "that report is given up"
            whose = f"the {delivery.channel} of {delivery.report.profile}"
            problems.append(f"{whose} failed, and {outlook}: {_worded(failure)}")
    return delivered, list(dict.fromkeys(problems))


def _send(database: Database, delivery: Delivery, address: str) -> bool:
    """Sends the parts of a report that are not yet sent. Returns False if another process has it, or it is given up."""
    with database.write() as connection:
        if (sent := stored.hold(connection, delivery, time.time())) is None:
            return False
    try:
        for number, send_part in enumerate(parts_of(database, delivery, address)[sent:]):
            time.sleep(PAUSE_SECONDS if number else 0)
            send_part()
            sent += 1
    except FAILURES as failure:
        with database.write() as connection:
            stored.release(connection, delivery, time.time(), sent, _worded(failure))
        raise
    with database.write() as connection:
        stored.release(connection, delivery, time.time(), sent, None)
    return True


def _gives_up(database: Database, delivery: Delivery) -> bool:
    with database.write() as connection:
        if is_hopeless := delivery.attempts + 1 >= MOST_ATTEMPTS and stored.is_overtaken(connection, delivery):
            stored.give_up(connection, delivery)
    return is_hopeless


def _worded(failure: Exception) -> str:
    return printable(str(failure)) or type(failure).__name__
