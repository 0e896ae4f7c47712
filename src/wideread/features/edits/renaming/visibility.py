"""The usages that could no longer see a symbol, in a language where its name decides who can."""

import re
from collections.abc import Iterator
from posixpath import dirname

from wideread.features.edits.renaming.family import Family
from wideread.features.edits.renaming.rewriting import Rewriting
from wideread.features.edits.renaming.sites import Site


def hidden_usages(rewriting: Rewriting) -> Iterator[str]:
    """Yield the end of a sentence about the new name, for each usage from which it would be hidden."""
    family, new_name, sites = rewriting.family, rewriting.new_name, rewriting.sites
    if family.naming.capital_exports and not new_name[0].isupper():
        hidden = [site for site in sites if _is_in_another_package(site, family)]
        why = "is not exported, but is used in another package"
    elif not (family.naming.underscore_hides and new_name.startswith("_")) or family.is_local:
        return
    elif family.owners:
        is_private = new_name.startswith("__") and not new_name.endswith("__")
        hidden = [site for site in sites if is_private and not _is_in_its_class(site, family)]
        why = "is private to its class, but is used outside it"
    else:
        is_listed = any(re.search(rf"""["']{site.word}["']""", site.text) for site in sites)
        hidden = [site for site in sites if not is_listed and _comes_by_a_star(site, family)]
        why = "is left out of `import *`, which is how it is reached"
    yield from (f"{why} at {site.path}:{site.line}" for site in hidden)


def _is_in_another_package(site: Site, family: Family) -> bool:
    """A package's tests may be another package in the same folder, which then imports it."""
    home = dirname(family.first.path)
    imports = family.names.resolver.modules.graph.imports.get(site.path, ())
    imported = {
        dirname(found.target)
        for found in imports
        if found.form != "implicit" and found.target.endswith(".go")
    }
    return dirname(site.path) != home or home in imported


def _is_in_its_class(site: Site, family: Family) -> bool:
    file = family.names.resolved_file(site.path)
    around = family.names.resolver.hierarchy.class_around(file and file.scope_at(site.at))
    return around is family.owners[0]


def _comes_by_a_star(site: Site, family: Family) -> bool:
    file, modules = family.names.resolved_file(site.path), family.names.resolver.modules
    if file is None or site.path == family.first.path or modules.bound(file, family.name):
        return False
    return any(map(family.exported_by, modules.opened(file)))
