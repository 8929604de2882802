import type { Disposable } from '../domain/lifecycle';
import type { Log } from '../domain/runtime';
import type { Settings } from '../domain/settings';
import type { Span, Tracer } from '../domain/tracing';

const NO_SPAN: Span = { child: () => NO_SPAN, set() {}, end() {} };

/** `dispose` sends what is left. A failed export goes to `log` and never fails a task. */
export async function createTracer(
  settings: Settings['tracing'],
  mask: (text: string) => Promise<string>,
  log?: Log,
): Promise<Tracer & Disposable> {
  if (!settings.file && !settings.endpoint) return { start: () => NO_SPAN, dispose() {} };
  const { openTelemetryTracer } = await import('./tracing/tracer');
  return openTelemetryTracer(settings, mask, log);
}
