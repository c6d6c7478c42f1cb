"""The documentation fields of one finding. Each sentence states something of its evidence."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from raisebook.dataset.modules import module_name
from raisebook.document.derived.conditions import all_of, any_broken, code, is_loop, listed
from raisebook.evidence.explain import first_paragraph
from raisebook.evidence.finding import NO_MESSAGE_PATTERN, Finding
from raisebook.extract.facts import MODULE
from raisebook.profiles import Profile

if TYPE_CHECKING:
    from raisebook.dataset.evidence import PublicApi, Site
    from raisebook.dataset.record import Prose, Strategy

MAX_SITES = 4
MAX_CONTEXT = 6
MAX_INLINE = 160
_ONE_RETURN = re.compile(r"def \w+\([^()]*\)(?: -> [^\n]+)?:\s+return ([^#]+)")
_TRAILING_VALUES = re.compile(r"(?<=[.?!])(?:\{[^{}]*\})+$")
_VERDICTS = {
    "misuse": "This is misuse: the check rejects what it was given.",
    "limitation": "This is a limitation: {title} does not support this case.",
    "internal": "This is an internal fault: {title} expects it never to happen.",
    "environment": "The cause lies in the installation or the machine.",
    "deprecation": "The code uses something that {title} has deprecated or removed.",
}


def derive(finding: Finding, profile: Profile) -> Prose:
    return {
        "documentation": "\n\n".join(filter(None, map(" ".join, _paragraphs(finding, profile)))),
        "triggerScenarios": " ".join(_triggers(finding)),
        "commonSituations": " ".join(_situations(finding, profile)),
        "solutions": list(dict.fromkeys(_solutions(finding, profile))),
        "exampleFix": None,
        "handlingStrategy": _strategy(finding),
        "validationCode": None,
        "typeGuard": None,
        "tryCatchPattern": None,
        "preventionTips": [],
    }


def _paragraphs(finding: Finding, profile: Profile) -> list[list[str]]:
    evidence = finding.evidence
    nature = evidence["nature"]
    opening = [_opening(finding), *_definitions(finding)]
    # Where no user's call is known to get there, the caller at fault may be the library itself.
    is_unsure = nature == "misuse" and not evidence["publicApis"]
    if nature and evidence["kind"] != "deprecation" and not is_unsure and not _is_stub(finding):
        opening.append(_VERDICTS[nature].format(title=profile.title))
    return [opening, list(_values(finding)), list(_upstream(finding))]


def _opening(finding: Finding) -> str:
    site = finding.evidence["sites"][0]
    what = code(finding.error_class) if finding.error_class else "an exception"
    action = f"warns with {what}" if finding.severity == "warning" else f"raises {what}"
    if finding.severity == "warning" and not finding.error_class:
        action = "gives a warning"
    if finding.evidence["kind"] == "deprecation":
        state = "is deprecated" if finding.severity == "warning" else "has been removed"
        return f"{code(_deprecated_name(finding))} {state}: using the name {action}."
    if finding.pattern == NO_MESSAGE_PATTERN:
        action += " with no message"
    subject = _subject(finding, site)
    if site["trigger"]:
        others = len({tuple(other["trigger"]) for other in _own_sites(finding)}) - 1
        more = f" It has {others} other trigger{'s' * (others > 1)} in this file." if others else ""
        return f"{subject} {action} when {all_of(site['trigger'])}.{more}"
    if _is_stub(finding):
        return f"{subject} has no implementation in this class, and {action} whenever it is called."
    return f"{subject} {action} on reaching line {site['lineNumber']}, which has no condition of its own."


def _subject(finding: Finding, site: Site) -> str:
    if site["function"] == MODULE:
        return f"Importing {code(module_name(site['filePath']))}"
    apis = finding.evidence["publicApis"]
    function = site["function"]
    if apis and len(apis[0]["callPath"]) == 1 and apis[0]["name"].endswith(f".{function}"):
        return code(apis[0]["name"])
    reached = apis and any(f".{step}".endswith(f".{function}") for step in apis[0]["callPath"])
    return f"{code(function)}, reached from {_call(apis[0])}," if reached else code(function)


def _definitions(finding: Finding) -> Iterator[str]:
    short = []
    for definition in finding.evidence["definitions"]:
        source = definition["source"]
        if is_loop(source):
            short.append(f"the loop is {code(source)}")
        elif len(source) < 2 * MAX_INLINE and (body := _ONE_RETURN.fullmatch(source)):
            short.append(f"{code(definition['name'])} returns {code(body[1])}")
        elif (
            len(source) <= MAX_INLINE and "#" not in source and not source.startswith(("def ", "async def "))
        ):
            short.append(code(source))
        else:
            place = f"{definition['filePath']}:{definition['lineNumber']}"
            short.append(f"{code(definition['name'])} is defined at {place}")
    if short:
        yield f"Here {listed(short)}."


def _values(finding: Finding) -> Iterator[str]:
    meanings = {"{" + value["expression"] + "}": value["meaning"] for value in finding.evidence["values"]}
    if known := [f"{code(placeholder)} is {meaning}" for placeholder, meaning in meanings.items() if meaning]:
        yield f"In the message, {'; '.join(known)}."


def _upstream(finding: Finding) -> Iterator[str]:
    upstream = finding.evidence["upstream"]
    if doc := upstream["classDoc"]:
        summary = first_paragraph(doc)
        yield f'The docstring of {code(finding.error_class or "")} says: "{summary}"'
    if doc := upstream["functionDoc"]:
        yield f'The docstring of {code(finding.evidence["sites"][0]["function"])} says: "{doc}"'
    if comment := upstream["comment"]:
        yield f'A comment there says: "{comment}"'


def _triggers(finding: Finding) -> Iterator[str]:
    evidence = finding.evidence
    if evidence["kind"] == "deprecation":
        yield f"Reading or importing {code(_deprecated_name(finding))}."
        return
    if apis := evidence["publicApis"]:
        api = apis[0]
        path = " → ".join(code(_short(step)) for step in api["callPath"][1:])
        yield f"Calling {_call(api, with_signature=True)}{f', which leads to {path}' if path else ''}."
    sites = _own_sites(finding)
    for site in sites[:MAX_SITES]:
        where = f"{code(site['function'])} at line {site['lineNumber']}"
        guards = site["guards"][-max(MAX_CONTEXT, len(site["trigger"])) :]
        loops = [f" in {code(guard)}" for guard in guards if is_loop(guard)]
        condition = all_of([guard for guard in guards if not is_loop(guard)])
        among = "among other conditions, " if len(guards) < len(site["guards"]) else ""
        yield (
            f"In {where}{''.join(loops)}: {among}{condition}."
            if condition
            else f"Reaching {where}{''.join(loops)}."
        )
    if len(sites) > MAX_SITES:
        yield f"{len(sites) - MAX_SITES} more statements in the file have this message."


def _situations(finding: Finding, profile: Profile) -> Iterator[str]:
    evidence = finding.evidence
    if evidence["kind"] == "deprecation":
        name = code(_deprecated_name(finding))
        yield f"Code, or a dependency, written for a version of {profile.title} in which {name} was current."
        return
    tests, apis = evidence["tests"], evidence["publicApis"]
    if tests:
        test = tests[0]
        reproducer = test["reproducer"].strip()
        is_short = 0 < len(reproducer) <= MAX_INLINE and "\n" not in reproducer
        named = f"{code(test['name'])} ({test['filePath']}:{test['lineNumber']})"
        yield f"{profile.title}'s own test {named} provokes it{f', with {code(reproducer)}' * is_short}."
    if apis:
        yield f"It can come from {listed([_call(api) for api in apis], 'or')}."
    elif not tests:
        site = evidence["sites"][0]
        module = module_name(site["filePath"])
        yield f"No public API was traced to {code(site['function'])} in {code(module)}."


def _solutions(finding: Finding, profile: Profile) -> Iterator[str]:
    evidence = finding.evidence
    site = evidence["sites"][0]
    for sentence in evidence["upstream"]["advice"]:
        yield _TRAILING_VALUES.sub("", sentence[0].upper() + sentence[1:])
    if evidence["kind"] == "deprecation":
        if not evidence["upstream"]["advice"]:
            yield f"Remove the use of {code(_deprecated_name(finding))}, or upgrade the package that uses it."
        return
    requirement = any_broken(site["trigger"])
    if evidence["nature"] == "internal":
        expected = f" It expects that {requirement}." if requirement else ""
        yield f"Report it to {profile.repo}, with what reached {code(site['function'])}.{expected}"
    elif _is_stub(finding):
        owner, _, method = site["function"].rpartition(".")
        yield f"Avoid {code(method)} on this object, or use a subclass of {code(owner)} that implements it."
    elif requirement:
        aim = (
            "Keep to the supported case, in which" if evidence["nature"] == "limitation" else "Make sure that"
        )
        yield f"{aim} {requirement}."
    elif any(guard.startswith("except") for guard in site["trigger"]):
        yield f"Fix the underlying failure: {all_of([g for g in site['trigger'] if not is_loop(g)])}."
    advice = " ".join(evidence["upstream"]["advice"])
    yield from (
        f"Read {link}"
        for link in evidence["upstream"]["links"]
        if link not in advice and "/issues" not in link
    )


def _strategy(finding: Finding) -> Strategy | None:
    nature, trigger = finding.evidence["nature"], finding.evidence["sites"][0]["trigger"]
    if nature == "misuse" and any_broken(trigger):
        return "type-guard" if all("isinstance(" in guard for guard in trigger) else "validation"
    return "fallback" if nature in ("limitation", "environment") else None


def _is_stub(finding: Finding) -> bool:
    """A method whose whole work is to say that it is not implemented."""
    site = finding.evidence["sites"][0]
    owner = site["function"].rpartition(".")[0].rpartition(".")[2]
    return (
        finding.error_class == "NotImplementedError"
        and not site["guards"]
        and owner.lstrip("_")[:1].isupper()
    )


def _own_sites(finding: Finding) -> list[Site]:
    """Without the helpers that only pass the text on."""
    return [site for site in finding.evidence["sites"] if not site["passesOn"]]


def _call(api: PublicApi, with_signature: bool = False) -> str:
    signature = api["signature"] if with_signature and len(api["signature"] or "") <= MAX_INLINE else None
    return code(api["name"] + (signature or "")) + (f" under {code(api['under'])}" if api["under"] else "")


def _short(qualified: str) -> str:
    """A function's name, with its class if it has one."""
    owner, name = ["", *qualified.split(".")][-2:]
    return f"{owner}.{name}" if owner.lstrip("_")[:1].isupper() else name


def _deprecated_name(finding: Finding) -> str:
    name = finding.evidence["sites"][0]["trigger"][0].split("'")[1]
    return f"{module_name(finding.path)}.{name}"
