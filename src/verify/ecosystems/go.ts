import { brokenCode } from '../checks/failure-names';
import type { Reader } from '../checks/report';
import type { Ecosystem } from './ecosystem';

/** A package's name follows its tests. Without -v, Go neither names nor counts those that pass. */
const readGo: Reader = (lines) => {
  const failures: string[] = [];
  let pending: string[] = [];
  for (const line of lines) {
    const test = /^ *--- FAIL: (\S+)/.exec(line)?.[1];
    if (test) pending.push(test);
    // A panic ends the package's run, so it is a failure of its own even in a test that failed before.
    if (line.startsWith('panic: ')) pending.push(line.replace(/0x[\da-f]+/g, '').slice(0, 120));
    const [, name, unbuilt] = /^FAIL\t(\S+)(?:\t| \[(\w+ failed)\])/.exec(line) ?? [];
    if (!name) continue;
    if (pending.length === 0) failures.push(brokenCode(name, unbuilt));
    for (const failed of pending) failures.push(`${name} ${failed}`);
    pending = [];
  }
  const packages = lines.filter((line) => /^((ok|\?) +|FAIL)\t|^no packages to test/.test(line));
  const noTests = packages.length > 0 && packages.every((line) => /\[no test|^no packages/.test(line));
  return { failures, passes: [], ran: noTests ? 0 : undefined };
};

export const go: Ecosystem = {
  name: 'go',
  manifests: /^go\.mod$/,
  sources: /\.go$|(^|\/)go\.(mod|sum|work)$/,
  compiles: true,
  detect: async (project) => (project.has('go.mod') ? [{ kind: 'test', command: 'go test ./...' }] : []),
  readers: [readGo],
};
