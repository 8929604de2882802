const HEAD_CHARS = 500_000;
const TAIL_CHARS = 1_500_000;
const RECENT_CHARS = 4_000;

/** Keeps the beginning and the end of an output of any length. */
export class OutputBuffer {
  private head = '';
  private tail = '';
  private total = 0;
  /** The last few lines, cheap to look at. */
  recent = '';

  append(text: string): void {
    const room = HEAD_CHARS - this.head.length;
    this.total += text.length;
    this.head += text.slice(0, room);
    this.tail += text.slice(room);
    if (this.tail.length > 2 * TAIL_CHARS) this.tail = this.tail.slice(-TAIL_CHARS);
    this.recent = (this.recent + text).slice(-RECENT_CHARS);
  }

  text(): string {
    const tail = this.tail.slice(-TAIL_CHARS);
    const dropped = this.total - this.head.length - tail.length;
    return dropped > 0 ? `${this.head}\n[… ${dropped} characters left out]\n${tail}` : this.head + tail;
  }
}
