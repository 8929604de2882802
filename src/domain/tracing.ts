export type Attributes = Record<string, string | number | boolean | string[] | undefined>;

export interface Span {
  child(name: string, kind: 'client' | 'internal', attributes: Attributes): Span;
  set(attributes: Attributes): void;
  end(errorType?: string): void;
}

export interface Tracer {
  start(name: string, attributes: Attributes): Span;
}
