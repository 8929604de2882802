import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { lineage } from '../../checks/project-folder';
import type { Probe, ProbeRequest } from '../ecosystem';
import { startsUnknownProgram } from '../shared/command-line';
import { placeListener, recordedReport } from '../shared/records';
import { readCoverage } from './coverage';
import { LISTENED_READERS } from './readers';

const STARTS_NODE =
  /(^|[\s/\\'"])(node|npm|npx|pnpm|yarn|bun run|tsx|jest|vitest|_?mocha|ava|tape?|uvu)(\.\w+)?(['"\s]|$)|node_modules[\\/]\.bin/;
const MEASURABLE = /(?<!\.d)\.[cm]?[jt]sx?$/;

/** Every Node process loads the listener, so it reaches the runner whatever script starts that. */
export async function probe(request: ProbeRequest): Promise<Probe | undefined> {
  const { check, project, cwd, folder } = request;
  const mayStartNode = startsUnknownProgram(check.command) && project.has('package.json');
  if (!STARTS_NODE.test(check.command) && !mayStartNode) return undefined;
  const listener = await placeListener('node-listener.cjs', folder);
  await placeListener('vitest-reporter.mjs', folder);
  const lines = new Map([...request.lines].filter(([file]) => MEASURABLE.test(file)));
  if (lines.size > 0) {
    await writeFile(path.join(folder, 'watched.json'), JSON.stringify([...lines.keys()]));
    await placeListener('node-coverage.cjs', folder);
  }
  const inherited = { ...process.env, ...check.env };
  // As a package manager would, for a runner that is started without one.
  const programs = lineage(project).map((_folder, depth) =>
    path.join(cwd, '../'.repeat(depth), 'node_modules', '.bin'),
  );
  return {
    env: {
      NODE_OPTIONS: `${inherited.NODE_OPTIONS ?? ''} --require ${JSON.stringify(listener)}`.trim(),
      PATH: [...programs, check.env?.PATH ?? process.env.PATH].join(path.delimiter),
    },
    read: async () => ({
      report: await recordedReport(folder, LISTENED_READERS),
      coverage: lines.size > 0 ? await readCoverage({ ...request, lines }).catch(() => undefined) : undefined,
    }),
  };
}
