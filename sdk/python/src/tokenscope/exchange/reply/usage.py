"""The little that is read of a usage object here. Tokenscope reads the counts that a row stores."""

from ..json_values import Fields, amount, fields, is_count

_COUNT_NAMES = ("tokens", "Tokens", "_count", "Count")


def is_sound(usage: object) -> bool:
    """A count that Tokenscope would reject must not cost the row its timings."""
    return all(
        is_count(value) if isinstance(value, int | float) and key.endswith(_COUNT_NAMES) else is_sound(value)
        for key, value in fields(usage).items()
        if value
    )


def output_counts(usage: Fields | None) -> tuple[float, float]:
    """The whole output and its part of reasoning, or 0. They scale the estimate of each chunk's tokens."""

    def count(source: Fields, *names: str) -> float:
        return amount(next((source[name] for name in names if name in source), 0)) or 0

    if not usage:
        return 0, 0
    usage = fields(usage, "billed_units") or usage
    details = fields(usage, "completion_tokens_details") or fields(usage, "output_tokens_details")
    thoughts = count(usage, "thoughtsTokenCount", "total_thought_tokens")
    output = thoughts + count(
        usage,
        *("completion_tokens", "output_tokens", "outputTokens", "outputTokenCount"),
        *("candidatesTokenCount", "total_output_tokens", "eval_count"),
    )
    # xAI and Gemini's OpenAI endpoint leave reasoning out of the completion, but not out of the total.
    prompt = count(usage, "prompt_tokens")
    unlisted = max(count(usage, "total_tokens") - prompt - output, 0) if prompt else 0
    return output + unlisted, thoughts or count(details, "reasoning_tokens", "thinking_tokens") or unlisted
