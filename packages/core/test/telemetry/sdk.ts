import { context, propagation, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { CompositePropagator, W3CBaggagePropagator, W3CTraceContextPropagator } from "@opentelemetry/core";
import { InMemorySpanExporter, SimpleSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { onTestFinished } from "vitest";

const w3c = () =>
  new CompositePropagator({ propagators: [new W3CTraceContextPropagator(), new W3CBaggagePropagator()] });

/** Registers the real SDK for one test. Returns a function that gives the ended spans whose names start so. */
export function startSdk({ propagator = w3c(), processors = [], sampler = undefined } = {}) {
  const exporter = new InMemorySpanExporter();
  const spanProcessors = [new SimpleSpanProcessor({ exporter }), ...processors];
  trace.setGlobalTracerProvider(new TracerProvider({ spanProcessors, sampler }));
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  propagation.setGlobalPropagator(propagator);
  onTestFinished(() => {
    for (const api of [trace, context, propagation]) api.disable();
  });
  return (start = "") => exporter.getFinishedSpans().filter(({ name }) => name.startsWith(start));
}

export const inSpan = (name, work) =>
  trace.getTracer("test").startActiveSpan(name, async (span) => {
    try {
      return await work();
    } finally {
      span.end();
    }
  });

export const withBaggage = (value, work) =>
  context.with(propagation.setBaggage(context.active(), propagation.createBaggage({ user: { value } })), work);
export const activeBaggage = () => propagation.getActiveBaggage()?.getEntry("user")?.value;

export const idOf = (span) => span.spanContext().spanId;
export const traceOf = (span) => span.spanContext().traceId;
export const parentOf = (span) => span.parentSpanContext?.spanId;
export const linksOf = (span) => span.links.map((link) => link.context.spanId);
