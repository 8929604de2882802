// Usage: npm run bench:recovery -- [FILE.jsonl...]
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { jsonrepair } from 'jsonrepair';
import { applyEdit } from '../../src/edits/match';
import { parseReply } from '../../src/llm/reply/parse';

type Verdict = 'right' | 'lost' | 'wrong';
type Loose = Record<string, unknown>;
type Parsed = { actions?: unknown; status?: unknown } | undefined;
type Edited = { outcome: string; text?: string };

interface ReplyCase {
  id: string;
  reply: string;
  expect: { actions: Loose[]; status?: string };
}

interface EditCase {
  id: string;
  path: string;
  file: string;
  old: string;
  new: string;
  expect: { outcome: string; file?: string };
}

const DEFAULT_FILES = ['llm/reply/replies.jsonl', 'edits/edits.jsonl'].map((file) =>
  path.join(__dirname, '../../test', file),
);
const FIELDS = new Map([
  ['edit', ['file', 'old', 'new']],
  ['create', ['file', 'content']],
  ['delete', ['file']],
  ['read', ['file']],
  ['search', ['query']],
  ['command', ['command']],
  ['move', ['file', 'to']],
  ['rename', ['file', 'symbol', 'to']],
  ['replace', ['old', 'new']],
  ['tool', ['name']],
]);

const PARSERS: Record<string, (reply: string) => Parsed> = {
  'JSON.parse': (reply) => JSON.parse(reply),
  'strip fences, jsonrepair': (reply) => {
    const text = reply.trim().replace(/^```\w*|```$/g, '');
    const [start, end] = [text.indexOf('{'), text.lastIndexOf('}')];
    return start < 0
      ? undefined
      : JSON.parse(jsonrepair(text.slice(start, end > start ? end + 1 : undefined)));
  },
  FreeCode: parseReply,
};

const MATCHERS: Record<string, (row: EditCase) => Edited> = {
  'exact unique match': ({ file, old, new: replacement }) => {
    const at = file.indexOf(old);
    if (at < 0 || file.includes(old, at + 1)) return { outcome: 'refused' };
    return { outcome: 'applied', text: file.slice(0, at) + replacement + file.slice(at + old.length) };
  },
  FreeCode: (row) => applyEdit(row.file, row.old, row.new, row.path),
};

/** One comparable string for each well-formed action. */
function keysOf(actions: unknown): string[] {
  return (Array.isArray(actions) ? actions : []).flatMap((action) => {
    const values = FIELDS.get(action?.type)?.map((field) => action[field]);
    return values?.every((value) => typeof value === 'string') ? JSON.stringify([action.type, values]) : [];
  });
}

function judgeReply(parse: (reply: string) => Parsed, { reply, expect }: ReplyCase): Verdict {
  let parsed: Parsed;
  try {
    parsed = parse(reply);
  } catch {
    // A baseline that throws has read the reply as plain text.
  }
  const [got, wanted] = [keysOf(parsed?.actions), keysOf(expect.actions)];
  if (got.some((key) => !wanted.includes(key)) || got.length > wanted.length) return 'wrong';
  return got.join() === wanted.join() && (!expect.status || expect.status === parsed?.status)
    ? 'right'
    : 'lost';
}

function judgeEdit(edit: (row: EditCase) => Edited, row: EditCase): Verdict {
  const { outcome, text } = edit(row);
  if (outcome === 'applied') return text === row.expect.file ? 'right' : 'wrong';
  return outcome === row.expect.outcome ? 'right' : 'lost';
}

function report<Row extends { id: string }, Method>(
  rows: Row[],
  methods: Record<string, Method>,
  judge: (method: Method, row: Row) => Verdict,
): void {
  console.log('| Method | Rows | Right | Lost | Silently wrong |\n|---|---|---|---|---|');
  const notes: string[] = [];
  for (const [name, method] of Object.entries(methods)) {
    const ids: Record<Verdict, string[]> = { right: [], lost: [], wrong: [] };
    for (const row of rows) ids[judge(method, row)].push(row.id);
    const share = ((100 * ids.right.length) / rows.length).toFixed(1);
    console.log(
      `| ${name} | ${rows.length} | ${ids.right.length} (${share}%) | ${ids.lost.length} | ${ids.wrong.length} |`,
    );
    if (name !== 'FreeCode') continue;
    notes.push(...ids.lost.map((id) => `lost: ${id}`), ...ids.wrong.map((id) => `silently wrong: ${id}`));
    if (ids.wrong.length > 0) process.exitCode = 1;
  }
  for (const note of notes) console.log(note);
}

function readCases(file: string): unknown[] {
  const lines = readFileSync(file, 'utf8')
    .split('\n')
    .map((line) => line.trim());
  const rows: Loose[] = lines.filter(Boolean).map((line) => JSON.parse(line));
  if (rows.length === 0 || !rows.every((row) => row.expect))
    throw new Error('it does not hold reply or edit cases');
  return rows;
}

const given = process.argv.slice(2);
for (const file of given.length > 0 ? given : DEFAULT_FILES) {
  try {
    const rows = readCases(path.resolve(process.env.INIT_CWD ?? '.', file));
    console.log(`\n${path.basename(file)}\n`);
    if (Object.hasOwn(rows[0] ?? {}, 'reply')) report(rows as ReplyCase[], PARSERS, judgeReply);
    else report(rows as EditCase[], MATCHERS, judgeEdit);
  } catch (error) {
    console.error(`Cannot score ${file}: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 2;
  }
}
