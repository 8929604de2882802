import type { ProviderProfile, RequestOutcome } from '../domain/providers';
import type { Span } from '../domain/tracing';
import type { LoopContext } from './context';

const asMessages = (role: string, content: string) =>
  JSON.stringify([{ role, parts: [{ type: 'text', content }] }]);

/** One `chat` span for each attempt, by the GenAI conventions, with the time spent waiting for its slot. */
export function traceRequest({ task, services, span: parent }: LoopContext<'settings' | 'clock'>) {
  const { includePrompts } = services.settings().tracing;
  let waitingSince = services.clock.now();
  let span: Span | undefined;
  return {
    sending(profile: ProviderProfile, prompt: string): void {
      span?.end('retried');
      const now = services.clock.now();
      parent.set({ 'gen_ai.provider.name': profile.id });
      span = parent.child(`chat ${profile.model}`, 'client', {
        'gen_ai.operation.name': 'chat',
        'gen_ai.provider.name': profile.id,
        'gen_ai.request.model': profile.model,
        'gen_ai.request.max_tokens': profile.replyTokens,
        'gen_ai.conversation.id': task.id,
        'gen_ai.input.messages': includePrompts ? asMessages('user', prompt) : undefined,
        'freecode.wait_ms': now - waitingSince,
      });
      waitingSince = now;
    },
    end(outcome: RequestOutcome | undefined): void {
      if (outcome?.kind !== 'reply') {
        span?.end(outcome?.failure.kind ?? 'cancelled');
        return;
      }
      const { usage, cutOff, text } = outcome.reply;
      span?.set({
        'gen_ai.usage.input_tokens': usage.inputTokens,
        'gen_ai.usage.output_tokens': usage.outputTokens,
        'gen_ai.response.finish_reasons': [cutOff ? 'length' : 'stop'],
        'gen_ai.output.messages': includePrompts ? asMessages('assistant', text) : undefined,
        'freecode.cost_usd': usage.dollars,
      });
      span?.end();
    },
  };
}
