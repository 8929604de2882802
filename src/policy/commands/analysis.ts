import type { Shell } from '../../domain/commands';
import { readBash } from './bash';
import { readLoosely } from './loose';
import type { Invocation, Script } from './script';
import { innerOf } from './wrappers';

const MAX_CHARACTERS = 50_000;
const MAX_BRANCHINGS = 1_000;
const MAX_INVOCATIONS = 2_000;
const MAX_WORDS = 1_000;
const MAX_DEPTH = 12;

/** A program that a command would start, however deeply it is wrapped. */
export interface Execution {
  words: string[];
  /** What its pipeline runs before it, wrappers opened. */
  fedBy: string[][];
}

export interface CommandAnalysis {
  text: string;
  kind: Shell['kind'];
  /** The command as written. Absent if it is past the limits of size or nesting. */
  script?: Script;
  executions: Execution[];
  writes: string[];
  forkBomb: boolean;
}

class TooComplex extends Error {}

export async function analyseCommand(text: string, kind: Shell['kind']): Promise<CommandAnalysis> {
  const analysis: CommandAnalysis = { text: text.trim(), kind, executions: [], writes: [], forkBomb: false };
  try {
    analysis.script = await addCode(analysis, text, { kind, depth: 0, fedBy: [] });
  } catch (error) {
    if (!(error instanceof TooComplex)) throw error;
  }
  return analysis;
}

interface Place {
  kind: Shell['kind'];
  depth: number;
  fedBy: string[][];
}

async function read(code: string, kind: Shell['kind']): Promise<Script> {
  if (code.length > MAX_CHARACTERS || code.split(/[|(`]/).length > MAX_BRANCHINGS) throw new TooComplex();
  if (kind !== 'posix') return readLoosely(code, kind);
  const script = await readBash(code);
  if (!script.unparsed) return script;
  // A shell runs the lines that come before a syntax error.
  const loose = readLoosely(code, kind);
  script.invocations.push(...loose.invocations);
  script.writes.push(...loose.writes);
  return script;
}

async function addCode(analysis: CommandAnalysis, code: string, place: Place): Promise<Script> {
  const script = await read(code, place.kind);
  analysis.writes.push(...script.writes);
  analysis.forkBomb ||= script.forkBomb === true;
  const started = new Map<Invocation, string[][]>();
  for (const invocation of script.invocations) {
    const sources = [...new Set(invocation.upstream)].flatMap(
      (source) => started.get(source) ?? [source.words],
    );
    const first = analysis.executions.length;
    await addInvocation(analysis, invocation, {
      ...place,
      fedBy: [...place.fedBy, ...sources],
    });
    started.set(
      invocation,
      analysis.executions.slice(first).map(({ words }) => words),
    );
  }
  return script;
}

async function addInvocation(analysis: CommandAnalysis, invocation: Invocation, place: Place): Promise<void> {
  const tooMany = invocation.words.length > MAX_WORDS || analysis.executions.length >= MAX_INVOCATIONS;
  if (tooMany || place.depth > MAX_DEPTH) throw new TooComplex();
  analysis.executions.push({ words: invocation.words, fedBy: place.fedBy });
  const deeper = { ...place, depth: place.depth + 1 };
  for (const inner of innerOf(invocation, place.kind)) {
    if ('code' in inner) await addCode(analysis, inner.code, { ...deeper, kind: inner.kind });
    else await addInvocation(analysis, { ...invocation, words: inner.words }, deeper);
  }
}
