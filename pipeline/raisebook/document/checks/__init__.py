"""The checks that a model's answer and a note must pass, field by field."""

import re
from collections.abc import Iterator, Mapping

from raisebook.dataset.authorship import Rejection
from raisebook.document.checks import wording
from raisebook.document.checks.fault import Fault
from raisebook.document.checks.lexicon import Lexicon
from raisebook.document.checks.snippets import Snippets, restated_predicate
from raisebook.document.checks.topic import off_topic
from raisebook.evidence.finding import Finding
from raisebook.evidence.library import Library
from raisebook.profiles import Profile

PARAGRAPHS = ("documentation", "triggerScenarios", "commonSituations")
ADVICE = ("solutions", "preventionTips")
CODE = ("exampleFix", "validationCode", "typeGuard", "tryCatchPattern")
LONGEST_FIELD = 10_000
MOST_FAULTS_A_FIELD = 3


class Checker:
    def __init__(self, library: Library, profile: Profile) -> None:
        self._lexicon = Lexicon(library, profile)
        self._unknown_terms = re.compile(profile.unknown_terms) if profile.unknown_terms else None

    def check(
        self, prose: Mapping[str, object], finding: Finding, example_has_run: bool = False
    ) -> list[Rejection]:
        """Takes any of the documentation fields. A run shows more of an example's names than reading does."""
        texts = {name: _texts(value) for name, value in prose.items() if value}
        texts |= {name: [""] for name in PARAGRAPHS if prose.get(name) == ""}
        about = " ".join(text for name in PARAGRAPHS[:2] for text in texts.get(name, ()))
        astray = off_topic(about, finding) if "documentation" in texts else None
        found = (
            [(name, astray) for name in texts] if astray else self._fields(texts, finding, example_has_run)
        )
        return [{"field": name, "check": fault.check, "reason": fault.reason} for name, fault in found]

    def check_code(self, code: str, finding: Finding | None = None) -> list[Fault]:
        return Snippets(self._lexicon, finding).in_code(code)

    def _fields(
        self, texts: dict[str, list[str]], finding: Finding, example_has_run: bool
    ) -> Iterator[tuple[str, Fault]]:
        snippets, known = Snippets(self._lexicon, finding), _quotable(finding)
        examples = "\n".join(text for name in CODE for text in texts.get(name, ()))
        for name, parts in texts.items():
            text = "\n".join(parts)
            if len(text) > LONGEST_FIELD:
                yield name, Fault("filler", f"the text is over {LONGEST_FIELD:,} characters long")
                continue
            faults = [*wording.stray_script(text, known), *wording.invented_links(text, known)]
            if name == "exampleFix" and example_has_run:
                yield from ((name, fault) for fault in faults)
                continue
            if self._unknown_terms:
                terms = (term for term in self._unknown_terms.findall(text) if term not in known)
                faults += [Fault("name", f"there is no such thing as {term}") for term in terms]
            if name in CODE:
                faults += snippets.in_code(text)
                if name != "exampleFix" and not faults:
                    faults += restated_predicate(text, finding)
            elif name in PARAGRAPHS or name in ADVICE:
                faults += wording.in_sentences(parts, paragraph=name in PARAGRAPHS)
                if any(part.strip(' .`"') in finding.message for part in parts if name in PARAGRAPHS):
                    faults.append(Fault("filler", "the text only repeats the message"))
                faults += snippets.in_prose(text, advises=name in ADVICE, examples=examples)
            for fault in list(dict.fromkeys(faults))[:MOST_FAULTS_A_FIELD]:
                yield name, fault


def _texts(value: object) -> list[str]:
    return [str(item) for item in value] if isinstance(value, list) else [str(value)]


def _quotable(finding: Finding) -> str:
    upstream = finding.evidence["upstream"]
    said = [upstream["classDoc"], upstream["functionDoc"], upstream["comment"], *upstream["links"]]
    return "\n".join([finding.message, finding.source, *filter(None, said)])
