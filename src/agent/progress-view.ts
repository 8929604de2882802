import type { CompiledPrompt } from '../domain/context';
import { Emitter } from '../domain/lifecycle';
import type { ProviderProfile, Wait } from '../domain/providers';

interface Progress {
  wait?: Wait;
  /** Local work, such as "Running npm test". */
  doing?: string;
  /** Lets a request leave that is being held back for local work. */
  release?: () => void;
  /** The request that is out. While it only waits to be copied, `renew` may compile its prompt again. */
  request?: { profile: ProviderProfile; preview(): Promise<CompiledPrompt>; renew(): Promise<string> };
  streaming?: { text: string; reasoning: string };
}

/** What a task is doing this instant. Never stored. */
export class ProgressView {
  private readonly changed = new Emitter();
  readonly onChange = this.changed.subscribe;
  current: Progress = {};

  set(change: Progress): void {
    this.current = { ...this.current, ...change };
    this.changed.emit();
  }

  clear(): void {
    this.current = {};
    this.changed.emit();
  }
}
