"""A form as a browser holds it: left open, filled in and sent, perhaps more than once."""

from dataclasses import dataclass
from urllib.parse import urljoin

from bs4 import BeautifulSoup, Tag
from django.test import Client


@dataclass
class OpenForm:
    client: Client
    action: str
    tag: Tag

    @property
    def values(self):
        values = {}
        for field in self.tag.select("input[name], select[name], textarea[name]"):
            kind = field.get("type")
            if field.has_attr("disabled") or kind == "file":
                continue
            if field.name == "select":
                value = (field.find("option", selected=True) or field.option)["value"]
            elif field.name == "textarea":
                value = field.text.removeprefix("\n")
            elif kind in ("checkbox", "radio"):
                value = field.get("value", "on") if field.has_attr("checked") else None
            else:
                value = field.get("value", "")
            if value is not None:
                values[field["name"]] = "\r\n".join(value.splitlines())
        return values

    def send(self, *, follow=False, **typed):
        """None unticks a box."""
        values = {name: value for name, value in (self.values | typed).items() if value is not None}
        return self.client.post(self.action, values, follow=follow)


def forms_in(response):
    here = response.wsgi_request.get_full_path()
    return [
        OpenForm(response.client, urljoin(here, tag.get("action", "")), tag)
        for tag in BeautifulSoup(response.text, "html.parser").select("main form[method=post]")
    ]


def open_form(client, address, action=None):
    """The page's form that posts to `action`, or else to the page itself."""
    forms = forms_in(client.get(address))
    return next(form for form in forms if form.action == (action or address))
