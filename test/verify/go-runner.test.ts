import { expect } from 'vitest';
import { tempFolder } from '../support/project';
import { copyOf, having, probeRun } from './ecosystem-support';

const testFile = (body) => `package sign\n\nimport "testing"\n\n${body}`;
const FILES = {
  'go.mod': 'module example.test/calc\n\ngo 1.20\n',
  'sign/sign.go':
    'package sign\n\nfunc Sign(n int) int {\n\tif n < 0 {\n\t\t// Below zero.\n\t\treturn -1\n\t}\n\treturn 1\n}\n',
  'sign/sign_test.go':
    testFile(`func TestAdds(t *testing.T) { t.Run("of two", func(t *testing.T) { t.Error(Sign(2)) }) }
func TestZero(t *testing.T) {}
func TestLater(t *testing.T) { t.Skip() }`),
  'sign/other_test.go': testFile('func TestOther(t *testing.T) {}'),
};
const [adds, zero] = ['example.test/calc/sign TestAdds', 'example.test/calc/sign TestZero'];

having('go')(
  'Go names its tests alike whole, narrowed in a copy, and in JSON',
  { timeout: 180_000 },
  async () => {
    const folder = tempFolder(FILES);
    const failures = [adds, `${adds}/of_two`];
    const whole = await probeRun(folder, { seconds: 150 });
    expect(whole).toMatchObject({ failures, ran: 4, files: { [`${adds}/of_two`]: 'sign/sign_test.go' } });
    expect(whole.digest).not.toMatch(/RUN|TestZero/);
    const narrowed = {
      tests: ['sign/sign_test.go'],
      cwd: copyOf(folder),
      watch: ['sign/sign.go'],
      seconds: 150,
    };
    expect(await probeRun(folder, narrowed)).toMatchObject({
      failures,
      passes: [zero],
      coverage: { 'sign/sign.go': { loaded: true, unrun: [6] } },
    });
    const json = await probeRun(folder, { command: 'go test -json ./...' });
    expect([json.failures, json.passes, json.digest.includes('{"')]).toEqual([failures, whole.passes, false]);
  },
);

having('go')('code that does not compile has the same name whether or not it is measured', async () => {
  const folder = tempFolder({
    ...FILES,
    'sign/sign.go': 'package sign\n\nfunc Sign(n int) int { return missing }\n',
  });
  const { failures } = await probeRun(folder);
  expect(failures).toEqual([
    'error: example.test/calc/sign: build failed',
    expect.stringContaining('undefined: missing'),
  ]);
  expect(await probeRun(folder, { watch: ['sign/sign.go'] })).toMatchObject({ failures, coverage: {} });
});

having('go')('a panic is not counted as a test, and nothing is said of the lines of its run', async () => {
  const folder = tempFolder({
    ...FILES,
    'sign/other_test.go': testFile('func TestOther(t *testing.T) { panic(Sign(-1)) }'),
  });
  const { coverage, ran } = await probeRun(folder, { watch: ['sign/sign.go'] });
  expect(ran).toBe(1);
  expect(coverage['sign/sign.go']?.unrun ?? []).not.toContain(6);
});
