import { findKeys } from '../../domain/secret-files';
import { type Finding, occurrences } from './finding';

/** The part of secretlint's rule interface that its scanners use. */
interface Rule {
  meta: { id: string };
  create(context: object, options: object): { file?(source: object): void };
}
type Report = { range: [number, number]; message: Record<string, unknown> };

const PRIVATE_KEY_HEADER = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----/g;
const MAX_KEY_CHARACTERS = 8_000;
const BASE64_RUN = /(?<!\\)[A-Za-z0-9+/]+={0,2}/g;
/** One rule lets a comment turn the others off. The passwords of URLs are found for every scheme elsewhere. */
const UNUSED_RULES = /(filter-comments|basicauth|database-connection-string)$/;

/** Runs secretlint's recommended rules directly: its engine keeps a profiler record of every call for ever. */
export async function loadShapes(): Promise<(text: string) => Finding[]> {
  const preset = await import('@secretlint/secretlint-rule-preset-recommend');
  let reports: Report[] = [];
  const context = {
    createTranslator: () => (_id: string, values: object) => values,
    report: (report: Report) => reports.push(report),
  };
  const rules = (preset.rules as Rule[])
    .filter((rule) => !UNUSED_RULES.test(rule.meta.id))
    .map((rule) => rule.create(context, {}));
  return (text) => {
    reports = [];
    for (const rule of rules) rule.file?.({ content: text, ext: '' });
    return [
      ...reports.flatMap((report) => narrow(text, report)),
      ...occurrences(text, findKeys(text)),
      ...privateKeyLines(text),
    ];
  };
}

/** Keeps what surrounds a secret readable: the name before it, the header and line breaks of a key. */
function narrow(text: string, { range, message }: Report): Finding[] {
  // Some rules begin their range at the name in front of the value.
  const named = message.KEY ?? message.TOKEN;
  const secret = typeof named === 'string' ? named : text.slice(...range);
  const start = text.indexOf(secret, range[0]);
  if (start < 0) return [];
  if (secret.startsWith('-----BEGIN')) {
    const body = secret.indexOf('-----', 5) + 5;
    return base64Runs(text, start + body, start + secret.indexOf('-----END'));
  }
  return [{ start, secret }];
}

function base64Runs(text: string, from: number, to: number): Finding[] {
  return [...text.slice(from, to).matchAll(BASE64_RUN)].map((run) => ({
    start: from + run.index,
    secret: run[0],
  }));
}

/** secretlint needs a whole key. Output is often cut short, or has a prefix on each line. */
function privateKeyLines(text: string): Finding[] {
  let scanned = 0;
  return [...text.matchAll(PRIVATE_KEY_HEADER)].flatMap(({ index }) => {
    const from = Math.max(index, scanned);
    const block = text.slice(index, index + MAX_KEY_CHARACTERS).split('-----END', 1)[0] ?? '';
    scanned = index + block.length;
    return base64Runs(text, from, scanned).filter(({ secret }) => secret.length >= 40 && /\d/.test(secret));
  });
}
