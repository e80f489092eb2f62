"""Times the openai client's streams, bare and recorded, and prints the times as JSON. python-overhead.ts runs it."""

import json
import random
import sys
from importlib.metadata import PackageNotFoundError, version
from time import perf_counter, process_time, thread_time

import openai
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import SpanKind

import tokenscope

INSTRUMENTATION = "opentelemetry-instrumentation-openai-v2"
REQUEST = {
    "model": "mock",
    "messages": [{"role": "user", "content": "A sentence of the prompt. " * 400}],
    "stream": True,
    "stream_options": {"include_usage": True},
}
# Neither recorder sends until it is told to, so that its thread does not slow the other's calls.
HOUR = 3600
BATCH = 50

provider, collector, rounds = sys.argv[1], sys.argv[2], int(sys.argv[3])
spans = TracerProvider()
spans.add_span_processor(
    BatchSpanProcessor(OTLPSpanExporter(f"{collector}/v1/traces"), schedule_delay_millis=HOUR * 1000)
)
meters = MeterProvider([InMemoryMetricReader()])


def new_client():
    return openai.OpenAI(base_url=provider, api_key="none")


def with_instrumentation():
    from opentelemetry.instrumentation.openai_v2 import OpenAIInstrumentor

    # It patches the class. A method that was bound meanwhile stays traced, and the other clients stay bare.
    instrumentor = OpenAIInstrumentor()
    instrumentor.instrument(tracer_provider=spans, meter_provider=meters)
    create = new_client().chat.completions.create
    instrumentor.uninstrument()
    return create


def with_stand_in():
    """One span and the duration's histogram, through the real SDK. The instrumentation does this and more."""
    create, tracer = new_client().chat.completions.create, spans.get_tracer("bench")
    durations = meters.get_meter("bench").create_histogram("gen_ai.client.operation.duration")

    def traced(**request):
        asked = {"gen_ai.operation.name": "chat", "gen_ai.system": "openai", "gen_ai.request.model": request["model"]}
        with tracer.start_as_current_span("chat", kind=SpanKind.CLIENT, attributes=asked, end_on_exit=False) as span:
            start = perf_counter()
            stream = create(**request)
            durations.record(perf_counter() - start, asked)
        reasons = []
        for chunk in stream:
            for choice in chunk.choices:
                if choice.finish_reason:
                    reasons.append(choice.finish_reason)
            if chunk.usage:
                span.set_attribute("gen_ai.usage.input_tokens", chunk.usage.prompt_tokens)
                span.set_attribute("gen_ai.usage.output_tokens", chunk.usage.completion_tokens)
            yield chunk
        span.set_attribute("gen_ai.response.id", chunk.id)
        span.set_attribute("gen_ai.response.model", chunk.model)
        span.set_attribute("gen_ai.response.finish_reasons", reasons)
        span.end()

    return traced


try:
    peer_name, peer = f"{INSTRUMENTATION} {version(INSTRUMENTATION)}", with_instrumentation()
except PackageNotFoundError:
    peer_name, peer = None, with_stand_in()
sides = {
    "bare": new_client().chat.completions.create,
    "control": new_client().chat.completions.create,
    "tokenscope": tokenscope.instrument(new_client(), url=collector, flush_interval=HOUR).chat.completions.create,
    "peer": peer,
}
flushes = {"tokenscope": tokenscope.flush, "peer": spans.force_flush}


def time_call(create):
    wall, cpu = perf_counter(), thread_time()
    for _ in create(**REQUEST):
        pass
    return {"wall": (perf_counter() - wall) * 1000, "cpu": (thread_time() - cpu) * 1000}


def time_flush(flush):
    cpu = process_time()
    flush()
    return (process_time() - cpu) * 1000 / BATCH


order, calls, deliveries = random.Random(1), [], []
for number in range(1, BATCH + rounds + 1):
    calls.append({side: time_call(sides[side]) for side in order.sample(list(sides), len(sides))})
    if number % BATCH == 0:
        deliveries.append({side: time_flush(flush) for side, flush in flushes.items()})
report = {
    "versions": f"Python {sys.version.split()[0]}, openai {openai.__version__}",
    "peer": peer_name,
    "delivered": tokenscope.flush().delivered,
    # The first batch warms up.
    "calls": calls[BATCH:],
    "deliveries": deliveries[1:],
}
json.dump(report, sys.stdout)
