"""What a side track's page gives, such as its own submission link, is not the whole event's."""

from dataclasses import dataclass

from webclass.domains.events.schedule.tracks import Tracks
from webclass.domains.events.schedule.wording import Schedule
from webclass.knowledge import Attribute
from webclass.values.findings import Details, Findings


@dataclass(frozen=True)
class _SideTrackOptions:
    of_main_track: Schedule | None = None


def track_details(findings: Findings, attribute: Attribute) -> Details:
    schedule = attribute.node.read(_SideTrackOptions).of_main_track
    track = schedule and Tracks(findings, schedule).of_page([])
    return {"about": [track[1]]} if track else {}
