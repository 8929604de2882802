import { FreeCodeError } from '../../domain/errors';
import type { PasteExchange } from '../../domain/providers';

/** Holds each task's prompt until the user pastes the reply to it. */
export class PastedReplies {
  private readonly waiting = new Map<string, { prompt: string; resolve(reply: string): void }>();

  constructor(private readonly onChange: () => void) {}

  readonly exchange: PasteExchange = (taskId, prompt, signal) =>
    new Promise<string>((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener('abort', () => reject(signal.reason), { once: true });
      this.waiting.set(taskId, { prompt, resolve });
      this.onChange();
    }).finally(() => this.waiting.delete(taskId));

  isAwaited(taskId: string): boolean {
    return this.waiting.has(taskId);
  }

  noteCopied(taskId: string, prompt: string): void {
    const waiting = this.waiting.get(taskId);
    if (waiting) waiting.prompt = prompt;
  }

  takeReply(taskId: string, reply: string): void {
    const waiting = this.waiting.get(taskId);
    if (!waiting) throw new FreeCodeError('conflict', 'No prompt is waiting for a reply.');
    if (!reply.trim() || reply.trim() === waiting.prompt.trim()) {
      throw new FreeCodeError('usage', "Paste the model's reply, not the prompt or an empty text.");
    }
    waiting.resolve(reply);
  }
}
