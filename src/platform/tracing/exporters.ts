import { SpanKind, SpanStatusCode } from '@opentelemetry/api';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import type { ReadableSpan, SpanExporter } from '@opentelemetry/sdk-trace-base';
import { messageOf } from '../../domain/errors';
import { Queue } from '../../domain/queue';
import type { Log } from '../../domain/runtime';
import type { Settings } from '../../domain/settings';
import { appendPrivateLines } from '../private-files';

/** Short, because the CLI waits for the last export before it exits. */
const TIMEOUT_MILLISECONDS = 3_000;
const SUCCESS = 0;
const FAILED = 1;

export function exportersFor({ file, endpoint }: Settings['tracing'], log?: Log): SpanExporter[] {
  return [
    ...(file ? [reporting(fileExporter(file), file, log)] : []),
    ...(endpoint ? [reporting(otlpExporter(endpoint), endpoint, log)] : []),
  ];
}

function otlpExporter(endpoint: string): SpanExporter {
  const url = new URL(endpoint);
  if (url.pathname === '/') url.pathname = '/v1/traces';
  return new OTLPTraceExporter({ url: url.href, timeoutMillis: TIMEOUT_MILLISECONDS });
}

function fileExporter(file: string): SpanExporter {
  const writes = new Queue();
  return {
    export(spans, done) {
      const lines = spans.map((span) => JSON.stringify(asRecord(span)));
      writes
        .run(() => appendPrivateLines(file, lines))
        .then(
          () => done({ code: SUCCESS }),
          (error: Error) => done({ code: FAILED, error }),
        );
    },
    shutdown: () => writes.drained(),
  };
}

function asRecord(span: ReadableSpan) {
  const milliseconds = ([seconds, nanoseconds]: [number, number]) => seconds * 1e3 + nanoseconds / 1e6;
  const { traceId, spanId } = span.spanContext();
  return {
    traceId,
    spanId,
    parentSpanId: span.parentSpanContext?.spanId,
    name: span.name,
    kind: SpanKind[span.kind],
    start: new Date(milliseconds(span.startTime)).toISOString(),
    milliseconds: milliseconds(span.duration),
    status: SpanStatusCode[span.status.code],
    attributes: span.attributes,
  };
}

function reporting(exporter: SpanExporter, target: string, log?: Log): SpanExporter {
  return {
    export: (spans, done) =>
      exporter.export(spans, ({ error }) => {
        if (error) log?.warn(`Spans could not be sent to ${target}: ${messageOf(error)}`);
        done({ code: SUCCESS });
      }),
    shutdown: () => exporter.shutdown(),
  };
}
