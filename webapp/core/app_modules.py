"""How a lower layer reaches what the layers above declare, without importing them."""

from importlib import import_module
from types import ModuleType

from django.apps import apps
from django.utils.module_loading import module_has_submodule


def modules_named(name: str) -> list[ModuleType]:
    """The module of this name in each app that has one."""
    return [
        import_module(f"{app.name}.{name}")
        for app in apps.get_app_configs()
        if app.module and module_has_submodule(app.module, name)
    ]
