"""Works out a server's limits from its errors and replies, so that no option has to name the provider.

Each function looks at the traits that its request was made with. Sixteen requests in flight that
meet the same limit therefore change the traits once.
"""

import re
from dataclasses import replace

from raisebook.document.model.answer import without_thinking
from raisebook.document.model.completion import Completion
from raisebook.document.model.request import Request, ServerTraits
from raisebook.document.model.server_error import ServerError
from raisebook.document.model.tokens import estimated_tokens

MOST_REASONING_TOKENS = 64_000
OLLAMA_CONTEXT = 4096

# In the words of vLLM, OpenAI and OpenRouter, then of llama.cpp.
_CONTEXT = re.compile(r"maximum context length is (\d+)|available context size \((\d+)")
# In the words of OpenAI, then of Anthropic.
_LONGEST_REPLY = re.compile(r"at most (\d+) completion tokens|> (\d+), which is the maximum allowed")


def after_error(known: ServerTraits, request: Request, error: ServerError) -> ServerTraits | None:
    """The traits with which the request may be accepted. None if the error shows none."""
    if error.status not in (400, 422):
        return None
    said, sent = str(error.details), request.traits  # OpenRouter nests the provider's words in `metadata`.
    if context := _number(_CONTEXT, said):
        if sent.context is None or context < sent.context:
            return replace(known, context=context)
        # We allowed for this context, so the model's tokenizer gives more tokens than we thought.
        return replace(known, token_ratio=max(known.token_ratio, sent.token_ratio * 1.2))
    if longest := _number(_LONGEST_REPLY, said):
        return replace(known, longest_reply=longest) if longest < request.room else None
    for part in request.optional_parts:
        if part in said:
            return replace(known, refused=known.refused | {part})
    return None


def after_reply(known: ServerTraits, request: Request, completion: Completion) -> ServerTraits:
    usage = completion.usage
    if context := truncating_context(request, completion):
        # Some versions of Ollama cut a long prompt to half of the context.
        return replace(known, context=max(context, OLLAMA_CONTEXT))
    if usage.reply_tokens > request.room:
        known = replace(known, overrun=max(known.overrun, 2 * (usage.reply_tokens - request.room)))
    if not completion.cut_off:
        return known
    if usage.reply_tokens < request.room and (
        context := _context_near(usage.prompt_tokens + usage.reply_tokens)
    ):
        return replace(known, context=context)
    if _was_mostly_reasoning(completion):
        more = min(2 * request.room, MOST_REASONING_TOKENS)
        return replace(known, reasoning_tokens=max(known.reasoning_tokens, more))
    return known


def truncating_context(request: Request, completion: Completion) -> int | None:
    """Ollama drops the start of a long prompt in silence: 6,000 tokens are sent, and it reports 4,096."""
    read = completion.usage.prompt_tokens
    context = _context_near(read)
    return context if context and estimated_tokens(request.system + request.evidence) > 1.1 * read else None


def _was_mostly_reasoning(completion: Completion) -> bool:
    visible = without_thinking(completion.text)
    if visible[100:][-100:].isspace():
        return False  # A model that is stuck writing blanks would fill any room.
    return not visible.strip() or estimated_tokens(visible) < completion.usage.reply_tokens / 2


def _context_near(tokens: int) -> int | None:
    """Only a power of two is taken for a full context, as any other count may be chance."""
    return next((2**power for power in range(11, 18) if abs(tokens - 2**power) <= 5), None)


def _number(pattern: re.Pattern[str], text: str) -> int | None:
    found = pattern.search(text)
    return int(found[1] or found[2]) if found else None
