"""Whether notifications can reach people's devices."""

from collections.abc import Iterator

from pbp.common import clock
from pbp.common.lengths import HOUR
from pbp.common.words import counted
from pbp.health.findings import Finding, passed, warning
from pbp.notify.channels import PUSH, is_live
from pbp.push.devices import can_be_offered
from pbp.settings import Settings
from pbp.store.site import site_address
from pbp.store.tables.channels import Contact, Delivery

_REMEDY = "Check that this machine can make HTTPS requests, and that its clock is right."


def push(settings: Settings) -> Iterator[Finding]:
    site, now = site_address(settings), clock.now()
    devices = Contact.select().where(Contact.channel == PUSH, is_live(now))
    in_use = f"Push is on for {counted(devices.count(), 'device')}."
    if not can_be_offered(site):
        yield warning(
            f"Push cannot work, since browsers allow it only over HTTPS and the site is {site}.",
            "Put Caddy or nginx in front, and set PBP_BASE_URL to the https address.",
        )
    elif site.startswith("https:"):
        yield passed(f"Push can work, since the site is on HTTPS. {in_use}")
    else:
        yield passed(f"Push can work in this machine's browsers. Phones need HTTPS. {in_use}")
    failing = devices.where(Contact.failure.is_null(False))
    if latest := failing.order_by(Contact.id.desc()).first():
        says = f"The last push to {counted(failing.count(), 'device')} failed: {latest.failure}"
        yield warning(says, _REMEDY)
    stuck = Contact.id.in_(Delivery.select(Delivery.contact).where(Delivery.due_at < now - HOUR))
    if count := devices.where(stuck).count():
        yield warning(f"Pushes to {counted(count, 'device')} are over an hour late.", _REMEDY)
