import { type ErrorCode, FreeCodeError, messageOf } from '../domain/errors';

interface Port {
  postMessage(message: unknown): void;
  on(event: 'message', listener: (message: Message) => void): unknown;
}

type Message =
  | { kind: 'call'; id: number; method: string; args: unknown[] }
  | { kind: 'result'; id: number; value: unknown }
  | { kind: 'failure'; id: number; message: string; code?: ErrorCode };

type Arguments<F> = F extends (...args: infer A) => unknown ? A : never;
type Result<F> = F extends (...args: never[]) => infer R ? Awaited<R> : never;

/** Calls the methods of an object in another thread, and lets that thread call those of `local`. */
export class Channel<Remote> {
  private readonly waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  private nextId = 0;

  constructor(
    private readonly port: Port,
    private readonly local: () => object,
  ) {
    port.on('message', (message) => this.receive(message));
  }

  call<M extends keyof Remote & string>(
    method: M,
    ...args: Arguments<Remote[M]>
  ): Promise<Result<Remote[M]>> {
    const id = this.nextId++;
    return new Promise((resolve, reject) => {
      this.port.postMessage({ kind: 'call', id, method, args });
      this.waiting.set(id, { resolve, reject });
    });
  }

  /** For when the other thread is gone. */
  failAll(error: Error): void {
    for (const call of this.waiting.values()) call.reject(error);
    this.waiting.clear();
  }

  private receive(message: Message): void {
    if (message.kind === 'call') {
      void this.answer(message.id, message.method, message.args);
      return;
    }
    const call = this.waiting.get(message.id);
    this.waiting.delete(message.id);
    if (message.kind === 'result') call?.resolve(message.value);
    else
      call?.reject(
        message.code ? new FreeCodeError(message.code, message.message) : new Error(message.message),
      );
  }

  private async answer(id: number, method: string, args: unknown[]): Promise<void> {
    try {
      const local = this.local();
      const value: unknown = await Reflect.apply(Reflect.get(local, method), local, args);
      this.port.postMessage({ kind: 'result', id, value });
    } catch (error) {
      const code = error instanceof FreeCodeError ? error.code : undefined;
      this.port.postMessage({ kind: 'failure', id, message: messageOf(error), code });
    }
  }
}
