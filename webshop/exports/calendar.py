"""A plan as an iCalendar file."""

from datetime import timedelta
from hashlib import sha256

from icalendar import Alarm, Calendar, Event

from webshop.language import _
from webshop.models.database import now
from webshop.models.participants import Trial
from webshop.models.plans import choices

UNDATED_IN = timedelta(days=7)
REMIND_AT = timedelta(hours=9)


def plan_calendar(trial: Trial, way_back: str) -> bytes | None:
    """What is still to do. Calendars are shared, so it holds neither the link nor the code."""
    calendar = Calendar(prodid="-//Wattnext//Plan//EN", version="2.0")
    participant = trial.participant
    for measure_id, choice in choices(trial).items():
        if choice.ticked_off_at:
            continue
        measure = trial.catalogue.by_id[measure_id]
        day = choice.planned_for or now().date() + UNDATED_IN
        warning = measure.warning and f"{_('Stay safe.')} {measure.warning}"
        paragraphs = [measure.how, warning, f"{_('Find your plan again')}: {way_back}"]
        event, alarm = Event(), Alarm(action="DISPLAY")
        # The same in every download, so that importing it again moves an event and adds none.
        identity = f"{participant.browser_key} {participant.id} {measure_id}"
        event.add("uid", f"{sha256(identity.encode()).hexdigest()[:32]}@wattnext")
        event.add("dtstamp", now())
        event.add("dtstart", day)
        event.add("dtend", day + timedelta(days=1))
        event.add("summary", measure.title)
        event.add("description", "\n\n".join(filter(None, paragraphs)))
        event.add("transp", "TRANSPARENT")
        alarm.add("trigger", REMIND_AT)
        alarm.add("description", measure.title)
        event.add_component(alarm)
        calendar.add_component(event)
    return bytes(calendar.to_ical()) if calendar.subcomponents else None
