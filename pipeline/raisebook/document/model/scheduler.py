"""Decides which request goes next within the cap, and counts what came of each."""

from collections import Counter, deque
from dataclasses import dataclass, replace

from raisebook.clock import now
from raisebook.dataset.authorship import Rejection
from raisebook.document.checks import PARAGRAPHS
from raisebook.document.model.answer_cache import AnswerCache, Attempt, Question, Writer
from raisebook.document.model.completion import Completion, Usage
from raisebook.document.model.endpoint import Endpoint
from raisebook.document.model.pacer import Pacer
from raisebook.document.model.plan import grouped, likelihood
from raisebook.document.model.prompt import Prompter
from raisebook.document.model.request import Request, ServerTraits
from raisebook.document.model.server_error import ServerError
from raisebook.document.settings import ModelSettings
from raisebook.errors import RaisebookError
from raisebook.evidence.finding import Finding
from raisebook.store.answers import Reply, Subject

LONGEST_USELESS_RUN = 20
MOST_FAILURES_SHOWN = 4


@dataclass
class Tally:
    requests: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    unreported_tokens: int = 0  # The most that requests with no usage report can have cost.
    sent_back: int = 0

    def add(self, usage: Usage) -> None:
        self.prompt_tokens += usage.prompt_tokens
        self.completion_tokens += usage.reply_tokens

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
        self.tally, self.traits, self.pacer = Tally(), ServerTraits(), Pacer()
        self.failures: Counter[str] = Counter()  # Requests that lacked an answer, by cause.
        self.queue: deque[list[Question]] = deque()
        self._wanted, self._prompter = wanted, prompter
        self._asked: Counter[tuple[str, int]] = Counter()  # By record id and repair round.
        self._reserved = 0
        self._useless: list[str] = []  # Why each request since the last useful one failed.
        self._over_cap: dict[str, int] = {}  # The ceilings of records that the whole cap cannot cover.
        self._over_context: set[str] = set()

    def plan(self, group: int) -> None:
        self.queue = deque(grouped(self._open(self._wanted), group, self.settings.max_tokens))

    def take(self, margin: int = 0) -> Request | None:
        """The next request, with its ceiling set aside. None if that and `margin` would pass the cap."""
        cap = self.settings.max_tokens
        while self.queue:
            group = self.queue[0]
            request = replace(self._prompter.request(group), traits=self.traits)
            if request.fits and self.tally.tokens + self._reserved + request.ceiling + margin <= cap:
                self.queue.popleft()
                self._reserved += request.ceiling
                self._count(request, 1)
                return request
            if request.fits and self._reserved:
                break  # Requests in flight cost less than was set aside for them, so there may be room later.
            if len(group) > 1:
                self._put_first(_halves(sorted(self.queue.popleft(), key=lambda q: -likelihood(q.finding))))
                continue
            if not request.fits:
                self._over_context.add(group[0].finding.id)
            elif request.ceiling <= cap:
                break
            else:
                self._over_cap[group[0].finding.id] = request.ceiling
                if replace(request, evidence="").ceiling > cap:
                    break  # No other record would fit either.
            self.queue.popleft()  # One long record must not hold up the rest, in every run.
        return None

    def put_back(self, request: Request, *, answered_by: Completion | None = None) -> None:
        """Queues a request again, to be written to suit the server. It uses none of its records' tries."""
        self._count(request, -1)
        self._put_first([request.questions])
        self.release(request, unreported=bool(answered_by and not answered_by.reports_usage))
        if answered_by:
            self.tally.requests += 1
            self.tally.add(answered_by.usage)

    def release(self, request: Request, *, unreported: bool = False) -> None:
        self._reserved -= request.ceiling
        if unreported:
            self.tally.unreported_tokens += request.ceiling

    def reply(self, reply_id: str, subjects: list[Subject], completion: Completion, writer: Writer) -> Reply:
        usage, text = completion.usage, self.endpoint.redacted(completion.text)
        return Reply(reply_id, *writer, now(), subjects, text, usage.prompt_tokens, usage.reply_tokens)

    def receive(
        self, reply: Reply, completion: Completion, faults: list[list[Rejection]] | None = None
    ) -> bool:
        """Enters a reply in the cache, and tells whether it holds any answer."""
        attempts = self.cache.add(reply, faults)
        self.tally.add(completion.usage)
        answered = [attempt for attempt in attempts if attempt.answer]
        if len(answered) < len(attempts):
            cause = self._why_unanswered(completion)
            self.failures[cause] += 1
        else:
            cause = "answers that failed their checks"
        useful = any(map(_is_useful, answered))
        self._useless = [] if useful else [*self._useless, cause]
        return bool(answered)

    def fail(self, cause: str) -> None:
        self.failures[cause] += 1
        self._useless.append(cause)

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
        # If nothing came back, half as many may fit, and a record that is refused takes fewer with it.
        self._put_first([again] if answered else _halves(again))
        return len(request.questions) - len(again)

    def give_up(self, request: Request) -> None:
        """Leaves a request's records for the next run."""
        for question in request.questions:
            self._asked[question.finding.id, question.repairs] = 2

    def report(self) -> list[str]:
        tally = self.tally
        unreported = f", and at most {tally.unreported_tokens:,} unreported"
        lines = [
            f"Requests to {self.writer.model}: {tally.requests:,}, with {tally.prompt_tokens:,} tokens sent"
            f" and {tally.completion_tokens:,} received{unreported if tally.unreported_tokens else ''}."
            f" Answers sent back: {tally.sent_back:,}."
        ]
        lines += [
            f"Requests that ended in {cause}: {count:,}."
            for cause, count in self.failures.most_common(MOST_FAILURES_SHOWN)
        ]
        return lines + self.report_left_out()

    def report_left_out(self) -> list[str]:
        cap, lines = self.settings.max_tokens, []
        if context := self.traits.context:
            lines.append(f"Requests were sized for the server's context of {context:,} tokens.")
        if self._over_context:
            lines.append(
                f"Records too long for the server, even alone: {len(self._over_context):,}."
                " Give it a larger context, or lower --reply-tokens."
            )
        waiting = {question.finding.id for group in self.queue for question in group}
        if self._over_cap:
            needed = max(self._over_cap.values())
            lines.append(
                f"The cap of {cap:,} tokens left no room for {len(waiting | set(self._over_cap)):,} records:"
                f" a request for one may cost {needed:,}. Give --max-tokens {needed} or more."
            )
        elif waiting:
            lines.append(
                f"The cap of {cap:,} tokens left no room for {len(waiting):,} records."
                " Run again to go on, or raise --max-tokens."
            )
        return lines

    def _count(self, request: Request, times: int) -> None:
        self.tally.requests += times
        for question in request.questions:
            self._asked[question.finding.id, question.repairs] += times
            self.tally.sent_back += times if question.repairs else 0

    def _why_unanswered(self, completion: Completion) -> str:
        if error := completion.choices[0].error:
            return self.endpoint.describe(ServerError.read(200, error))
        if completion.refused:
            return "a refusal"
        if completion.cut_off:
            return "a reply that was cut off (raise --reply-tokens, or lower --effort)"
        return "a reply with malformed or missing answers"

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
