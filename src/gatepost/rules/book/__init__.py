"""Every rule's id, default verdict and documentation, as `Rule` constants in this package."""

from gatepost.model.finding import Rule


def all_rules() -> dict[str, Rule]:
    import importlib
    import pkgutil

    modules = (importlib.import_module(f"{__name__}.{entry.name}") for entry in pkgutil.iter_modules(__path__))
    rules = {rule.id: rule for module in modules for rule in vars(module).values() if isinstance(rule, Rule)}
    return dict(sorted(rules.items()))
