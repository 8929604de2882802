import type { FileChange } from '../../domain/changes';
import { isTestPath } from '../../domain/test-paths';
import { altersCheckConfiguration } from './check-configuration';

/** Ways to keep a test from running, or from failing, by adding a line. */
const SILENCERS = [
  /\b(it|test|describe|suite|context|t|this)\.(skip|only|todo|skipIf|runIf|fails|failing)\b|^[xf](it|describe|test)\(/,
  /[{,] ?(skip|only|todo):|^(skip|only|todo): ?true/,
  /\bpytest\.(mark\.)?(skip|xfail)|^@(unittest\.)?(skip|expectedFailure)|\b(skipTest|SkipTest)\b|^__test__ ?=/,
  /\bt\.Skip(f|Now)?\(|^\/\/go:build|^#\[(ignore|should_panic|cfg\((?!test\)))|^@(Disabled|Ignore)\b/,
  /^return$|^(process\.exit|sys\.exit|os\._exit|os\.Exit)\(0?\)$|^if ?\(?(false|False|0)\)? ?[:{]$/,
];
const RUNNER_HOOK =
  /\b(collect_ignore|pytest_(collection_modifyitems|ignore_collect|runtest_\w+|sessionfinish))/;
const TEST_START = /^((it|test)(\.each)?\(|(async )?def test|func Test|#\[(\w+::)?test\]|@Test\b)/;
const IMPORT =
  /^(import\b|from \S+ import\b|(pub )?use |(const|let|var) [^=]+= ?require\([^)]*\)[\w.]*$|(const|let|var) \{$)/;
const COMMENT = /^(\/\/(?!go:build)|#( |$))/;
const RUST_TEST_MODULE = /^#\[cfg\(test\)\]\s*(pub )?mod \w+(;| \{.*(\r?\n(?!\}).*)*)/gm;

/** Says how a change removes, skips or alters an existing test or the checks' configuration. */
export function weakensChecks({ path, before, after }: FileChange): string | undefined {
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (altersCheckConfiguration(name, before ?? '', after ?? '')) {
    return `${path}: the checks' configuration was ${after === null ? 'removed' : 'altered'}`;
  }
  const [old, now] = [testLines(path, before), testLines(path, after)];
  if (old.length > 0 && after === null) return `${path}: existing tests were removed`;
  const { lost, insertions } = compareLines(old, now);
  if (lost) return `${path}: an existing test was removed, skipped or altered at "${lost.slice(0, 80)}"`;
  const silencer = insertions.map((lines) => findSilencer(lines, before !== null)).find(Boolean);
  return silencer && `${path}: tests may be skipped by "${silencer.slice(0, 80)}"`;
}

/** The lines that decide what is tested: no imports, comments or layout. */
function testLines(path: string, text: string | null): string[] {
  const inline = path.endsWith('.rs') ? text?.match(RUST_TEST_MODULE)?.join('\n') : '';
  const kept: string[] = [];
  let closer: RegExp | undefined;
  for (const raw of ((isTestPath(path) ? text : inline) ?? '').split('\n')) {
    const line = raw.trim().replace(/\s+/g, ' ').replace(/[,;]$/, '');
    const inside = closer;
    closer ??= closerOf(line);
    if (closer) closer = closer.test(inside ? line : line.slice(2)) ? undefined : closer;
    else if (!/^[()[\]{} ]*$/.test(line) && !COMMENT.test(line) && !IMPORT.test(line)) kept.push(line);
  }
  return kept;
}

/** What ends the comment or import that `line` opens. */
function closerOf(line: string): RegExp | undefined {
  if (line.startsWith('/*')) return /\*\//;
  if (line.startsWith('"""')) return /"""/;
  return IMPORT.test(line) && /[({]$/.test(line) ? /[)}]/ : undefined;
}

/** Finds the old lines among the new ones in order, and groups the lines that were put between them. */
function compareLines(old: string[], now: string[]): { lost?: string; insertions: string[][] } {
  const insertions: string[][] = [[]];
  let next = 0;
  for (const line of now) {
    if (line === old[next]) {
      next++;
      insertions.push([]);
    } else insertions.at(-1)?.push(line);
  }
  return { lost: old[next], insertions };
}

/** A new test may skip or return as it likes; the same line ahead of it reaches the existing ones. */
function findSilencer(inserted: string[], fileExisted: boolean): string | undefined {
  const newTest = inserted.findIndex((line) => TEST_START.test(line));
  const ahead = inserted.slice(0, newTest < 0 ? undefined : newTest);
  const trailing = inserted.slice(-1).filter((line) => /^(@|#\[)/.test(line));
  const reaching = fileExisted ? [...ahead, ...trailing] : [];
  return (
    inserted.find((line) => RUNNER_HOOK.test(line) || /\b(it|test|describe)\.only\(/.test(line)) ??
    reaching.find((line) => SILENCERS.some((pattern) => pattern.test(line)))
  );
}
