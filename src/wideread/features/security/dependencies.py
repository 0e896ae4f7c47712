"""Known vulnerabilities of the project's packages, as findings."""

from wideread.features.dependencies.advisories import Advisory
from wideread.features.dependencies.packages.model import Package
from wideread.features.security.finding import Finding


def from_advisory(package: Package, advisory: Advisory) -> Finding:
    fix, is_unrated = advisory.fix_version, advisory.severity == "unknown"
    remarks = [
        *([f"It comes with {package.chain[0]}."] if package.chain else []),
        *(["Only development needs it."] if package.dev else []),
        *(["The advisory gives no severity, so it counts as high."] if is_unrated else []),
    ]
    return Finding(
        rule=advisory.id,
        type="components",
        severity="high" if advisory.severity == "unknown" else advisory.severity,
        path=package.file,
        line=max(package.line, 1),
        title=f"{package.name} {package.version} has a known vulnerability",
        message=" ".join([f"{advisory.summary.rstrip('.') or advisory.id}.", *remarks]),
        cwe=1395,
        owasp="A06",
        remediation=f"Upgrade {package.name} to {fix} or later."
        if fix
        else f"No fixed version is known: replace {package.name}, or avoid the affected feature.",
        links=(advisory.link,),
        package=(package.name, package.version or "", fix),
        aliases=advisory.aliases,
    )
