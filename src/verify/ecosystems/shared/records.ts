import { copyFile, readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { assetPath } from '../../../platform/assets';
import { brokenCode } from '../../checks/failure-names';
import { emptyReport, type Reader, type Report } from '../../checks/report';

/** Puts one of `listeners/` into a probe's folder, where it also leaves its records. */
export async function placeListener(name: string, folder: string, as = name): Promise<string> {
  await copyFile(assetPath(name), path.join(folder, as));
  return path.join(folder, as);
}

export const textAt = (file: string): Promise<string> => readFile(file, 'utf8').catch(() => '');

export const entriesOf = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

export function parseJson<T>(text: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** The JSON lines of each file that begins with `prefix`. A process that was killed may leave half a line. */
export async function recordsIn<T>(folder: string, prefix: string, schema: z.ZodType<T>): Promise<T[][]> {
  const files: T[][] = [];
  for (const name of (await entriesOf(folder)).filter((entry) => entry.startsWith(prefix)).sort()) {
    const lines = (await textAt(path.join(folder, name))).split('\n').filter(Boolean);
    files.push(lines.flatMap((line) => parseJson(line, schema) ?? []));
  }
  return files;
}

const resultSchema = z.union([
  z.object({ started: z.string() }),
  z.object({
    test: z.string(),
    passed: z.boolean(),
    file: z.string().nullish(),
    part: z.boolean().nullish(),
  }),
  z.object({ broken: z.string(), message: z.string(), file: z.string().nullish() }),
  /** With the runner's own count of failures. */
  z.object({ ended: z.number() }),
]);

/** What the listeners wrote down. `readers` gives, by runner, those of its output. Undefined if no runner started. */
export async function recordedReport(
  folder: string,
  readers: Record<string, Reader[]>,
): Promise<Report | undefined> {
  const report = { ...emptyReport(), ran: 0, incomplete: false, replaces: [] as Reader[] };
  let [running, counted] = [0, 0];
  for (const record of (await recordsIn(folder, 'results', resultSchema)).flat()) {
    if ('started' in record) {
      running++;
      report.replaces.push(...(readers[record.started] ?? []));
    } else if ('ended' in record) {
      running--;
      counted += record.ended;
    } else {
      const isTest = 'test' in record;
      const name = isTest ? record.test : brokenCode(record.broken, record.message);
      if (isTest && !record.part) report.ran++;
      if (isTest && record.passed) report.passes.push(name);
      else {
        report.failures.push(name);
        if (record.file) report.files[name] = record.file;
      }
    }
  }
  report.incomplete = running > 0 || counted > report.failures.length;
  return report.replaces.length > 0 ? report : undefined;
}
