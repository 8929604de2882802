import type { PromptSection } from '../../domain/context';
import { countTokens, takeTokens } from './tokens';

const MARK_TOKENS = 20;
/** A block cut shorter than this says nothing. */
const SMALLEST_CUT = 2 * MARK_TOKENS;

/** The section as it fits in `tokens`; empty when nothing of it does. One that may not shrink comes back whole. */
export function fitSection(section: PromptSection, tokens: number): string {
  const blocks = section.blocks.filter((block) => block.trim() !== '');
  const render = (shown: string[]) =>
    shown.length === 0 ? '' : [...(section.heading ? [section.heading] : []), ...shown].join('\n');
  const whole = render(blocks);
  if (section.shrink === 'never' || countTokens(whole, tokens) <= tokens) return whole;
  for (let room = tokens - countTokens(section.heading ?? '') - 1; room > 0; ) {
    const text = render(SHRINKERS[section.shrink](blocks, room));
    const excess = countTokens(text) - tokens;
    if (excess <= 0) return text;
    room -= excess;
  }
  return '';
}

const SHRINKERS = {
  'cut-middle': cutLongest,
  'drop-last': keepFirst,
  'drop-first': (blocks: string[], room: number) => keepFirst(blocks.toReversed(), room).reverse(),
};

function keepFirst(blocks: string[], room: number): string[] {
  const kept: string[] = [];
  let left = room - MARK_TOKENS / 2;
  for (const block of blocks) {
    const cost = countTokens(block, left) + 1;
    if (cost > left) {
      if (kept.length === 0 && left >= SMALLEST_CUT) kept.push(cutMiddle(block, left - 1));
      break;
    }
    kept.push(block);
    left -= cost;
  }
  const dropped = blocks.length - kept.length;
  return dropped > 0 && kept.length > 0 ? [...kept, leftOut(dropped)] : kept;
}

const leftOut = (blocks: number) => `[… ${blocks} more left out]`;

/** Short blocks stay whole, and the long ones share the rest evenly. */
function cutLongest(blocks: string[], room: number): string[] {
  const sizes = blocks.map((block) => countTokens(block, room) + 1);
  const level = waterLevel(sizes, room);
  if (level >= SMALLEST_CUT)
    return blocks.map((block, at) => ((sizes[at] ?? 0) > level ? cutMiddle(block, level - 1) : block));
  // Too many to show something of each: those in the middle go.
  const short = (block: string) =>
    countTokens(block, SMALLEST_CUT) > SMALLEST_CUT ? cutMiddle(block, SMALLEST_CUT) : block;
  const head: string[] = [];
  const tail: string[] = [];
  for (let left = room - MARK_TOKENS / 2; head.length + tail.length < blocks.length; ) {
    const side = head.length > tail.length ? tail : head;
    const block = short(blocks.at(side === head ? head.length : -1 - tail.length) ?? '');
    left -= countTokens(block) + 1;
    if (left < 0) break;
    side.push(block);
  }
  const dropped = blocks.length - head.length - tail.length;
  return [...head, ...(dropped > 0 && head.length > 0 ? [leftOut(dropped)] : []), ...tail.reverse()];
}

/** The highest cap on each size under which they all fit in `room`. */
function waterLevel(sizes: number[], room: number): number {
  let left = room;
  for (const [at, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const level = Math.floor(left / (sizes.length - at));
    if (size > level) return level;
    left -= size;
  }
  return Number.POSITIVE_INFINITY;
}

function cutMiddle(text: string, tokens: number): string {
  const room = tokens - MARK_TOKENS;
  const head = takeTokens(text, Math.ceil(room * 0.6), 'start');
  const tail = takeTokens(text.slice(head.length), Math.floor(room * 0.4), 'end');
  return `${head}\n[… ${text.length - head.length - tail.length} characters cut to fit …]\n${tail}`;
}
