import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import type { Probe, ProbeRequest, Readings } from '../ecosystem';
import { startsUnknownProgram } from '../shared/command-line';
import { placeListener, recordedReport, recordsIn, textAt } from '../shared/records';
import { readPytest, readUnittest } from './readers';

const STARTS_PYTHON =
  /(^|[\s/\\'"])(python[\d.]*|py|py\.?test|coverage|django-admin|\w+\.py)(\.exe)?(['"\s]|$)/;
const READERS = [readPytest, readUnittest];
const NO_CODE = /^\s*(#|[\])},:\s]*$|(else|try|finally):)/;

const recordSchema = z.union([
  z.object({ file: z.string(), code: z.array(z.number()) }),
  z.object({ file: z.string(), ran: z.number() }),
  /** An installed file with the name of a watched one. */
  z.object({ namesake: z.string() }),
  z.object({ started: z.boolean() }),
  z.object({ ended: z.boolean() }),
]);

/** All of it hangs on the import path, so a script that sets its own merely goes unheard. */
export async function probe({
  check,
  project,
  cwd,
  folder,
  lines: all,
}: ProbeRequest): Promise<Probe | undefined> {
  const mayStartPython =
    startsUnknownProgram(check.command) && project.files.some((file) => file.endsWith('.py'));
  if (!STARTS_PYTHON.test(check.command) && !mayStartPython) return undefined;
  await placeListener('python-listener.py', folder, 'sitecustomize.py');
  await placeListener('python-results.py', folder, '_freecode_results.py');
  const plugin = path.join(folder, 'freecode-0.dist-info');
  await mkdir(plugin);
  await writeFile(path.join(plugin, 'METADATA'), 'Metadata-Version: 2.1\nName: freecode\nVersion: 0\n');
  await writeFile(path.join(plugin, 'entry_points.txt'), '[pytest11]\nfreecode = _freecode_results\n');
  const lines = new Map([...all].filter(([file, watched]) => /^.*\.py$/.test(file) && watched.length > 0));
  if (lines.size > 0) {
    const rows = [...lines].map(([file, watched]) => `${watched.join(',')} ${file}\n`);
    await writeFile(path.join(folder, 'watched.txt'), rows.join(''));
    await placeListener('python-coverage.py', folder, '_freecode_coverage.py');
  }
  // A test may start Python in another folder.
  const inherited = (check.env?.PYTHONPATH ?? process.env.PYTHONPATH ?? '')
    .split(path.delimiter)
    .filter(Boolean);
  return {
    env: { PYTHONPATH: [folder, ...inherited.map((entry) => path.resolve(cwd, entry))].join(path.delimiter) },
    async read() {
      const report = await recordedReport(folder, { pytest: READERS, unittest: READERS });
      return { report, coverage: await readCoverage(folder, lines, !!report) };
    },
  };
}

/** A file is left out when some of its runs may have gone unseen. */
async function readCoverage(
  folder: string,
  lines: Map<string, number[]>,
  heardTests: boolean,
): Promise<Readings['coverage']> {
  const records = (await recordsIn(folder, 'coverage-', recordSchema)).flat();
  const count = (key: string) => records.filter((record) => key in record).length;
  const sawAll = count('started') === count('ended');
  const namesakes = records.flatMap((record) =>
    'namesake' in record ? path.normalize(record.namesake) : [],
  );
  const coverage: Readings['coverage'] = new Map();
  for (const [file, watched] of lines) {
    const own = records.filter((record) => 'file' in record && record.file === file);
    const code = new Set(own.flatMap((record) => ('code' in record ? record.code : [])));
    const ran = new Set(own.flatMap((record) => ('ran' in record ? record.ran : [])));
    const text = (await textAt(file)).split('\n');
    const written = watched.filter((line) => !NO_CODE.test(text[line - 1] ?? ''));
    const unrun = written.filter((line) => code.has(line) && !ran.has(line));
    const isInstalledToo = namesakes.some((name) =>
      name.endsWith(path.sep + file.split(path.sep).slice(-2).join(path.sep)),
    );
    if (own.length > 0 && (sawAll || unrun.length === 0)) coverage.set(file, { loaded: true, unrun });
    else if (own.length === 0 && sawAll && heardTests && !isInstalledToo)
      coverage.set(file, { loaded: false, unrun: written });
  }
  return coverage;
}
