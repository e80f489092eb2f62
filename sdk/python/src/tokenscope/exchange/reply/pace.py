"""When a stream's output arrived, and how much of it each time. Times are in seconds, until they go into the row."""

import math

from ..json_values import Row

# A read that returns sooner found its bytes there already. A caller that is back sooner reads as fast as it can.
_AT_ONCE = 0.001
_TOLERATED_HOLD = 0.010
_CHARACTERS_PER_TOKEN = 4
_LONGEST_TOKEN = 16
# Reasoning with this many times more tokens than its text could hold was streamed as a summary.
_SUMMARY_RATIO = 3
# Gaps that are within 2% of each other share a bin, which keeps memory flat in a stream's length.
_BINS_PER_E_FOLD = 50


class Pace:
    """Bytes are read only when the caller asks, so a time that a slow caller may have caused is left unknown."""

    def __init__(self, sent_at: float) -> None:
        self.completions: float = 1
        """How many completions share the stream."""
        self.at = self._sent_at = sent_at
        """When the latest bytes were read."""
        self._held = 0.0
        """How long the caller may have kept those bytes waiting."""
        self._first: tuple[float, float] | None = None
        self._opening: tuple[float, float] | None = None
        self._last_at: float | None = None
        self._has_waited = True
        self._was_held = False
        # The output that came together, in estimated tokens, and its gap. That is None where either time is in doubt.
        self._gap: float | None = None
        self._answer = self._reasoning = 0.0
        self._total_answer = self._total_reasoning = 0.0
        self._longest_gap: float | None = None
        self._bins: dict[int, list[float]] = {}
        """The sums of gaps, answer and reasoning, by the gap for each token."""

    @property
    def elapsed_ms(self) -> float:
        return (self.at - self._sent_at) * 1000

    @property
    def is_late(self) -> bool:
        return not self._is_timed(self.at, self._held)

    def _is_timed(self, at: float, held: float) -> bool:
        """Whether a time is the provider's doing, to within 10 ms or 2%."""
        return held <= max(_TOLERATED_HOLD, (at - self._sent_at) / 50)

    def arrive(self, asked_at: float, at: float) -> None:
        if at - asked_at >= _AT_ONCE:
            # A read that had to wait shows that the backlog is cleared.
            self._held = 0.0
            self._has_waited = True
        elif asked_at - self.at >= _AT_ONCE:
            self._held += asked_at - self.at
            self._was_held |= self._held > _TOLERATED_HOLD
        self.at = at

    def end(self, at: float, was_reading: bool) -> None:
        """A silence that nobody listened to is no stall."""
        self._was_held |= not was_reading
        self.at = at

    def open(self) -> None:
        """Output with no text to it, such as a tool call's name. It is the first token only if no delta ever comes."""
        self._opening = self._opening or (self.at, self._held)

    def add(self, delta: object, is_reasoning: bool = False) -> None:
        if not delta or not isinstance(delta, str):
            return
        if self._last_at is None:
            self._first = (self.at, self._held)
        elif self._has_waited or self._was_held:
            self._close_chunk()
            self._gap = None if self._was_held else self.at - self._last_at
        elif self._gap is not None:
            self._gap += self.at - self._last_at
        words, length = len(delta.split()), len(delta)
        tokens = 1 if words <= 1 and length <= _LONGEST_TOKEN else max(words, length / _CHARACTERS_PER_TOKEN)
        if is_reasoning:
            self._reasoning += tokens
        else:
            self._answer += tokens
        self._last_at = self.at
        self._has_waited = False
        self._was_held = self._held > _TOLERATED_HOLD

    def _close_chunk(self) -> None:
        gap, answer, reasoning = self._gap, self._answer, self._reasoning
        self._total_answer += answer
        self._total_reasoning += reasoning
        self._gap, self._answer, self._reasoning = None, 0, 0
        if not gap:
            return
        self._longest_gap = max(gap, self._longest_gap or 0)
        # Reasoning has bins of its own, as it is scaled apart.
        key = int(math.log(gap / (answer + reasoning)) * _BINS_PER_E_FOLD) * 2 + (reasoning > answer)
        sums = self._bins.setdefault(key, [0, 0, 0])
        sums[0] += gap
        sums[1] += answer
        sums[2] += reasoning

    def figures(self, output_tokens: float, reasoning_tokens: float, is_broken: bool) -> Row:
        """The counts are the provider's final ones, or 0. The last silence of a broken stream is a stall too."""
        self._close_chunk()
        first, longest = self._first or self._opening, self._longest_gap
        if is_broken and self._last_at is not None and not self._was_held:
            longest = max(longest or 0, self.at - self._last_at)
        delivered = math.floor(self._total_answer + self._total_reasoning + 0.5)
        return {
            "ttft_ms": (first[0] - self._sent_at) * 1000 if first and self._is_timed(*first) else None,
            "itl_ms": self._median_token_gap_ms(*self._scales(output_tokens, reasoning_tokens)),
            "max_gap_ms": longest and longest * 1000,
            "delivered_tokens": delivered if is_broken and self._first else None,
        }

    def _scales(self, output_tokens: float, reasoning_tokens: float) -> tuple[float, float]:
        """How many real tokens an estimated one stands for, in the answer and in the reasoning."""
        answer, reasoning = self._total_answer, self._total_reasoning
        if not output_tokens or not self._first:
            return 1, 1
        if not reasoning_tokens:
            scale = output_tokens / (answer + reasoning)
            # Anthropic counts all of the thinking that it summarises as output, and need not say how much that was.
            return (1, 0) if reasoning and scale > _SUMMARY_RATIO else (scale, scale)
        answer_tokens = output_tokens - reasoning_tokens
        # Some servers count reasoning that they stream as plain text.
        is_in_answer = not reasoning and abs(answer - output_tokens) < abs(answer - answer_tokens) / 4
        return (
            (output_tokens if is_in_answer else answer_tokens) / answer if answer and answer_tokens > 0 else 1,
            0 if reasoning_tokens > reasoning * _SUMMARY_RATIO else reasoning_tokens / reasoning,
        )

    def _median_token_gap_ms(self, answer_scale: float, reasoning_scale: float) -> float | None:
        samples = sorted(
            (gaps / tokens, tokens)
            for gaps, answer, reasoning in self._bins.values()
            if (tokens := (answer * answer_scale + reasoning * reasoning_scale) / self.completions)
        )
        rest = sum(tokens for _, tokens in samples) / 2
        for gap, tokens in samples:
            rest -= tokens
            if rest <= 0:
                return gap * 1000
        return None
