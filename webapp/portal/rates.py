"""Limits on how often something may be done, kept in the database for all web servers."""

from dataclasses import dataclass
from datetime import timedelta
from ipaddress import IPv6Address, IPv6Network, ip_address

from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from webapp.portal.models import RateLimit


@dataclass(frozen=True, slots=True)
class Rate:
    name: str
    most: int
    window: timedelta

    def allows(self, who: object) -> bool:
        """Counts one more for `who`, unless that would be too many. The first opens the window."""
        key, now = salted_hmac(self.name, str(who), algorithm="sha256").hexdigest(), timezone.now()
        RateLimit.objects.filter(ends_at__lte=now).delete()
        RateLimit.objects.get_or_create(key=key, defaults={"ends_at": now + self.window})
        return bool(
            RateLimit.objects.filter(key=key, count__lt=self.most).update(count=F("count") + 1)
        )


def visitor(request: HttpRequest) -> str:
    """Where a request comes from. One IPv6 household has a whole /64 to choose from."""
    given = request.META.get("REMOTE_ADDR", "")
    try:
        address = ip_address(given)
    except ValueError:
        return given
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return given
