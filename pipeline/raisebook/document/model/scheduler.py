"""One run's questions, cap and outcomes, whichever way its requests travel."""

from __future__ import annotations

from collections import Counter, deque
from dataclasses import dataclass
from typing import TYPE_CHECKING

from raisebook.clock import now
from raisebook.document.checks import PARAGRAPHS
from raisebook.document.model.completion import Completion, Usage
from raisebook.document.model.plan import grouped, likelihood
from raisebook.errors import RaisebookError
from raisebook.store.answers import Reply, Subject

if TYPE_CHECKING:
    from raisebook.document.model.answer_cache import AnswerCache, Attempt, Question, Writer
    from raisebook.document.model.endpoint import Endpoint
    from raisebook.document.model.prompt import Prompter
    from raisebook.document.model.request import Request
    from raisebook.document.settings import ModelSettings
    from raisebook.evidence.finding import Finding

LONGEST_USELESS_RUN = 20
MOST_TROUBLES_SHOWN = 4


@dataclass
class Tally:
    requests: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    unreported_tokens: int = 0  # The most that requests with no usage report can have cost.
    sent_back: int = 0

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens + self.unreported_tokens


class RequestScheduler:
    def __init__(
        self,
        wanted: list[Finding],
        cache: AnswerCache,
        prompter: Prompter,
        endpoint: Endpoint,
        writer: Writer,
        settings: ModelSettings,
    ) -> None:
        self.cache, self.endpoint, self.writer, self.settings = cache, endpoint, writer, settings
        self.tally = Tally()
        self.troubles: Counter[str] = Counter()  # Requests that lacked an answer, by cause.
        self.queue: deque[list[Question]] = deque()
        self._wanted, self._prompter = wanted, prompter
        self._asked: Counter[tuple[str, int]] = Counter()  # By record id and repair round.
        self._reserved = 0
        self._useless: list[str] = []

    def plan(self, group: int) -> None:
        self.queue = deque(grouped(self._open(self._wanted), group, self.settings.max_tokens))

    def take(self) -> Request | None:
        """The next request, with the most that it can cost set aside. None if that would pass the cap."""
        while self.queue:
            request = self._prompter.request(self.queue[0])
            if self.tally.tokens + self._reserved + request.ceiling <= self.settings.max_tokens:
                self.queue.popleft()
                self._reserved += request.ceiling
                self._asked.update((q.finding.id, q.repairs) for q in request.questions)
                self.tally.requests += 1
                self.tally.sent_back += sum(question.repairs > 0 for question in request.questions)
                return request
            if self._reserved or len(request.questions) == 1:
                break
            self._put_first(_halves(sorted(self.queue.popleft(), key=lambda q: -likelihood(q.finding))))
        return None

    def release(self, request: Request, *, unreported: bool = False) -> None:
        self._reserved -= request.ceiling
        if unreported:
            self.tally.unreported_tokens += request.ceiling

    def reply(self, reply_id: str, subjects: list[Subject], completion: Completion, writer: Writer) -> Reply:
        usage, text = completion.usage or Usage(), self.endpoint.redacted(completion.text)
        return Reply(reply_id, *writer, now(), subjects, text, usage.prompt_tokens, usage.completion_tokens)

    def receive(self, reply: Reply, completion: Completion) -> bool:
        """Enters a reply in the cache, and tells whether it holds any answer."""
        attempts = self.cache.add(reply)
        self.tally.prompt_tokens += reply.prompt_tokens
        self.tally.completion_tokens += reply.completion_tokens
        answered = [attempt for attempt in attempts if attempt.answer]
        if len(answered) < len(attempts):
            trouble = _shortfall(completion)
            self.troubles[trouble] += 1
        else:
            trouble = "answers that failed their checks"
        useful = any(map(_is_useful, answered))
        self._useless = [] if useful else [*self._useless, trouble]
        return bool(answered)

    def fail(self, trouble: str) -> None:
        self.troubles[trouble] += 1
        self._useless.append(trouble)

    def stop_if_useless(self) -> None:
        if len(self._useless) >= LONGEST_USELESS_RUN:
            cause = Counter(self._useless).most_common(1)[0][0]
            raise RaisebookError(
                f"{len(self._useless)} requests in a row to {self.writer.model} gave nothing usable, mostly:"
                f" {cause}. Check the server or try another model; MODEL=none publishes what is stored"
            )

    def follow_up(self, request: Request, *, answered: bool) -> int:
        """Queues what a request left open, and gives the number of its records that are finished."""
        again = self._open([question.finding for question in request.questions])
        # When nothing came back, halves may fit the limits, or part a refused record from the rest.
        self._put_first([again] if answered else _halves(again))
        return len(request.questions) - len(again)

    def give_up(self, request: Request) -> None:
        """Leaves a request's records for the next run."""
        for question in request.questions:
            self._asked[question.finding.id, question.repairs] = 2

    def report(self) -> list[str]:
        tally = self.tally
        unreported = (
            f", and at most {tally.unreported_tokens:,} unreported" if tally.unreported_tokens else ""
        )
        lines = [
            f"Requests to {self.writer.model}: {tally.requests:,}, with {tally.prompt_tokens:,} tokens sent"
            f" and {tally.completion_tokens:,} received{unreported}. Answers sent back: {tally.sent_back:,}."
        ]
        lines += [
            f"Requests that ended in {trouble}: {count:,}."
            for trouble, count in self.troubles.most_common(MOST_TROUBLES_SHOWN)
        ]
        if waiting := sum(map(len, self.queue)):
            lines.append(
                f"The cap of {self.settings.max_tokens:,} tokens left no room for {waiting:,} records."
                " Run again to go on, or raise --max-tokens."
            )
        return lines

    def _open(self, findings: list[Finding]) -> list[Question]:
        """In one run, a first question is asked twice at most, and each repair once."""
        questions = (self.cache.question(finding, self.writer) for finding in findings)
        return [
            question
            for question in questions
            if question
            and self._asked[question.finding.id, question.repairs] < (1 if question.repairs else 2)
        ]

    def _put_first(self, groups: list[list[Question]]) -> None:
        self.queue.extendleft(group for group in reversed(groups) if group)


def _halves(group: list[Question]) -> list[list[Question]]:
    return [group[: len(group) // 2], group[len(group) // 2 :]]


def _is_useful(attempt: Attempt) -> bool:
    faulty = {fault["field"] for faults in attempt.rejections.values() for fault in faults}
    return not faulty.issuperset(PARAGRAPHS)


def _shortfall(completion: Completion) -> str:
    if completion.refused:
        return "a refusal"
    if completion.cut_off:
        return "a reply that was cut off (--reply-tokens gives more room)"
    return "a reply with malformed or missing answers"
