import { realpath, stat } from 'node:fs/promises';
import { SourceMap, type SourceMapPayload } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { isTestPath } from '../../../domain/test-paths';
import { filesBelow, lineage } from '../../checks/project-folder';
import type { ProbeRequest, Readings } from '../ecosystem';
import { parseJson, recordsIn, textAt } from '../shared/records';
import { scriptsIn, textBehindCommand } from './scripts';

const scriptSchema = z.object({
  file: z.string(),
  /** As V8 got it, which may be compiled and wrapped. */
  source: z.string(),
  ranges: z.array(z.object({ startOffset: z.number(), endOffset: z.number(), count: z.number() })),
});
const recordSchema = z.union([
  scriptSchema,
  z.object({ other: z.string(), isMapped: z.boolean() }),
  z.object({ started: z.boolean() }),
  z.object({ ended: z.boolean() }),
]);
const mapSchema = z.looseObject({
  sources: z.array(z.string()),
  sourcesContent: z.array(z.string().nullable()).nullish(),
  sourceRoot: z.string().nullish(),
  mappings: z.string(),
});

type Script = z.infer<typeof scriptSchema>;
/** By line, whether any of its code ran. A line without code is absent. */
type LineRuns = Map<number, boolean>;

/** What Jest and Vitest put before a module, which its source map does not know of. */
const WRAPPER = /^(\(\{"Object\.<anonymous>":function\([^)]*\)\{|'use strict';async \([^)]*\)=>\{\{)/;
const WORD = /[\p{L}\p{N}_$]+/gu;
const NO_CODE = /^\s*(\/\/|\/?\*|[^\p{L}\p{N}]*((else|try|finally|do)[\s{]*)?(\/\/.*)?$)/u;
const HAS_VALUES =
  /^(export +)?(default\b|(async +|abstract +)?(function|class|const|let|var|enum)\b)|^[\w.]+\(/m;
/** They run code where the listener cannot follow. */
const RUNS_ELSEWHERE = /\b(karma|playwright|puppeteer|cypress|browser|electron|bun|deno|wdio|workers?d?)\b/;

/** What they make may be committed, and then looks like a source. */
const BUILDS = /\b(build|compile|tsc(?! --noEmit)|babel(?![/-])|rollup|esbuild|webpack|tsup|swc(?![/-]))\b/;

/** Which watched lines ran. A file is left out when some of its runs may have gone unseen. */
export async function readCoverage(request: ProbeRequest): Promise<Readings['coverage']> {
  const records = (await recordsIn(request.folder, 'coverage-', recordSchema)).flat();
  const count = (key: string) => records.filter((record) => key in record).length;
  const scripts = records.filter((record) => 'source' in record);
  const others = new Set(records.flatMap((record) => ('other' in record ? record.other : [])));
  const unmapped = records.flatMap((record) => ('other' in record && !record.isMapped ? record.other : []));
  const sawAll =
    count('started') === count('ended') &&
    others.size + scripts.length > 0 &&
    (await ranOnlySources(new Set(unmapped), request));
  const coverage: Readings['coverage'] = new Map();
  for (const [file, watched] of request.lines) {
    const text = (await textAt(file)).replace(/^\uFEFF/, '');
    const real = await realpath(file).catch(() => file);
    const found = await Promise.all(scripts.map((script) => lineRuns(script, [file, real], text)));
    const loads = found.filter((runs) => runs !== 'unrelated');
    const known = loads.filter((runs) => runs !== 'unknown');
    const textLines = text.split('\n');
    const code = watched.filter((line) => !NO_CODE.test(textLines[line - 1] ?? ''));
    const ran = (line: number) => known.some((runs) => runs.get(line));
    const unrun = code.filter((line) => known.some((runs) => runs.has(line)) && !ran(line));
    if (known.length > 0 && (unrun.length === 0 || (sawAll && known.length === loads.length)))
      coverage.set(file, { loaded: true, unrun });
    else if (
      loads.length === 0 &&
      sawAll &&
      !(await isNamedIn(others, file)) &&
      (!/\.[cm]?ts$/.test(file) || HAS_VALUES.test(text))
    )
      coverage.set(file, { loaded: false, unrun: code });
  }
  return coverage;
}

/** Code may also be read as text and evaluated, which leaves no trace of its file. */
async function isNamedIn(scripts: Set<string>, file: string): Promise<boolean> {
  for (const script of scripts) {
    const text = await textAt(script);
    if (/\b(eval|Function|runIn\w+Context|rewire)\(/.test(text) && text.includes(path.parse(file).name))
      return true;
  }
  return false;
}

/** Built code without a source map may hold any of the watched lines. */
async function ranOnlySources(scripts: Set<string>, { project, cwd, check }: ProbeRequest): Promise<boolean> {
  const top = lineage(project).at(-1) ?? project;
  const root = await realpath(path.resolve(cwd, path.relative(project.absolute, top.absolute)));
  const sources = new Set(filesBelow(top).map((file) => path.join(root, file)));
  const own = [...scripts].map(path.normalize).filter((file) => file.startsWith(root + path.sep));
  const isSource = (file: string) =>
    sources.has(file) && !/(^|[\\/])(dist|build|out)[\\/]|\.(min|bundle)\./.test(file.slice(root.length));
  const started = textBehindCommand(await scriptsIn(project), check.command);
  return (
    own.every(isSource) &&
    !RUNS_ELSEWHERE.test(started) &&
    !(
      BUILDS.test(started) &&
      own.some((file) => !isTestPath(file.slice(root.length).replaceAll(path.sep, '/')))
    )
  );
}

async function lineRuns(
  script: Script,
  paths: string[],
  text: string,
): Promise<LineRuns | 'unknown' | 'unrelated'> {
  const isItself = paths.includes(path.normalize(script.file));
  const start = WRAPPER.exec(script.source)?.[0].length ?? (script.source.startsWith('\uFEFF') ? 1 : 0);
  const source = script.source.slice(start);
  const ran = offsetsThatRan(script).subarray(start);
  const runs: LineRuns = new Map();
  const note = (line: number, offset: number) =>
    runs.set(line + 1, !!runs.get(line + 1) || ran[offset] === 1);
  if (isItself && beginsWith(source, text)) {
    for (const word of wordsOf(source.slice(0, text.length))) note(word.line, word.offset);
    return runs;
  }
  const mapped = await mappingTo(paths, text, script);
  if (!mapped) return isItself ? 'unknown' : 'unrelated';
  if (mapped === 'outdated') return 'unknown';
  for (const { line, column, offset } of wordsOf(source)) {
    const entry = mapped.map.findEntry(line, column);
    const isExact =
      'originalLine' in entry && entry.generatedLine === line && entry.generatedColumn === column;
    if (isExact && entry.originalSource === mapped.source) note(entry.originalLine, offset);
  }
  return runs.size > 0 ? runs : 'unknown';
}

/** Node puts spaces in the place of the types that it strips. */
function beginsWith(source: string, text: string): boolean {
  for (let at = 0; at < text.length; at++) if (source[at] !== text[at] && source[at] !== ' ') return false;
  return true;
}

function* wordsOf(source: string) {
  let start = 0;
  for (const [line, text] of source.split('\n').entries()) {
    if (!text.startsWith('//# source'))
      for (const { index } of text.matchAll(WORD)) yield { line, column: index, offset: start + index };
    start += text.length + 1;
  }
}

/** A range inside another overrules it. */
function offsetsThatRan({ source, ranges }: Script): Uint8Array {
  const ran = new Uint8Array(source.length).fill(1);
  const outerFirst = ranges.toSorted((a, b) => a.startOffset - b.startOffset || b.endOffset - a.endOffset);
  for (const { startOffset, endOffset, count } of outerFirst)
    ran.fill(Math.sign(count), startOffset, endOffset);
  return ran;
}

/** The script's source map and the file's name in it, if the script was compiled from the file. */
async function mappingTo(paths: string[], text: string, script: Script) {
  const link = [...script.source.matchAll(/^\/\/# sourceMappingURL=(\S+)/gm)].at(-1)?.[1];
  if (!link) return undefined;
  const isInline = link.startsWith('data:');
  const mapFile = isInline ? script.file : path.resolve(path.dirname(script.file), decodeURIComponent(link));
  const json = isInline
    ? Buffer.from(link.slice(link.indexOf(',')), 'base64').toString()
    : await textAt(mapFile);
  const payload = parseJson(json, mapSchema);
  if (!payload) return undefined;
  const locate = (source: string) =>
    source.startsWith('file:')
      ? fileURLToPath(source)
      : path.resolve(path.dirname(mapFile), payload.sourceRoot ?? '', source);
  const isItself = paths.includes(path.normalize(script.file));
  const index = payload.sources.findIndex(
    (source, at) => paths.includes(locate(source)) || sameText(payload.sourcesContent?.[at], text),
  );
  if (index < 0) return undefined;
  const content = payload.sourcesContent?.[index];
  const changedAt = async (file = '') => (await stat(file)).mtimeMs;
  const isCurrent = content
    ? sameText(content, text)
    : isItself || (await changedAt(mapFile)) >= (await changedAt(paths[0]));
  if (!isCurrent) return 'outdated';
  return { map: new SourceMap(payload as unknown as SourceMapPayload), source: payload.sources[index] };
}

const sameText = (content: string | null | undefined, text: string) =>
  content?.replace(/^\uFEFF|\r/g, '') === text.replaceAll('\r', '');
