import { type Context, ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { messageOf } from '../../domain/errors';
import type { Disposable } from '../../domain/lifecycle';
import { Queue } from '../../domain/queue';
import type { Log } from '../../domain/runtime';
import type { Settings } from '../../domain/settings';
import type { Attributes, Span, Tracer } from '../../domain/tracing';
import { exportersFor } from './exporters';

const CONTENT =
  /^gen_ai\.(input\.messages|output\.messages|system_instructions|tool\.call\.(arguments|result))$/;
const KINDS = { client: SpanKind.CLIENT, internal: SpanKind.INTERNAL };

/** Registers nothing globally: other extensions share the process. */
export function openTelemetryTracer(
  settings: Settings['tracing'],
  mask: (text: string) => Promise<string>,
  log?: Log,
): Tracer & Disposable {
  const provider = new BasicTracerProvider({
    resource: resourceFromAttributes({ 'service.name': 'freecode' }),
    spanProcessors: exportersFor(settings, log).map((exporter) => new BatchSpanProcessor(exporter)),
  });
  const tracer = provider.getTracer('freecode');
  const open = new Set<Span>();
  const endings = new Queue();
  const warn = (error: unknown) => log?.warn(`Spans were lost: ${messageOf(error)}`);

  async function masked(value: Attributes[string]) {
    if (Array.isArray(value)) return Promise.all(value.map((item) => mask(item)));
    return typeof value === 'string' ? mask(value) : value;
  }

  function start(name: string, kind: keyof typeof KINDS, initial: Attributes, parent: Context): Span {
    const inner = tracer.startSpan(name, { kind: KINDS[kind] }, parent);
    // Held back until the end, so that only masked text reaches the SDK.
    const attributes = { ...initial };
    const finish = async (endTime: number) => {
      inner.updateName(await mask(name));
      for (const [key, value] of Object.entries(attributes)) {
        if (settings.includePrompts || !CONTENT.test(key))
          inner.setAttributes({ [key]: await masked(value) });
      }
      if (attributes['error.type']) inner.setStatus({ code: SpanStatusCode.ERROR });
      inner.end(endTime);
    };
    const span: Span = {
      child: (...child) => start(...child, trace.setSpan(parent, inner)),
      set: (more) => void Object.assign(attributes, more),
      end(errorType) {
        if (!open.delete(span)) return;
        const endTime = performance.now();
        attributes['error.type'] ??= errorType;
        endings.run(() => finish(endTime)).catch(warn);
      },
    };
    open.add(span);
    return span;
  }

  return {
    start: (name, attributes) => start(name, 'internal', attributes, ROOT_CONTEXT),
    async dispose() {
      for (const span of [...open].reverse()) span.end('cancelled');
      await endings.drained();
      await provider.shutdown().catch(warn);
    },
  };
}
