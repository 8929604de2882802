import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const project = (name, include, options) => ({
  test: { name, include, testTimeout: 60_000, hookTimeout: 120_000, ...options },
});

export default defineConfig({
  test: {
    // One more than the cores, since tests often wait for a process, a disk or a cooldown.
    maxWorkers: availableParallelism() + 1,
    globalSetup: 'test/support/fresh-build.ts',
    projects: [
      project('unit', ['test/**/*.test.ts'], {
        // Optimising SQLite and the grammars anew for each file costs more than it saves.
        execArgv: ['--liftoff-only'],
        // Node reads a machine's extra certificates at every start, which triples its time. Nothing here uses TLS.
        env: { NODE_EXTRA_CA_CERTS: '' },
        exclude: ['test/e2e/**', 'test/live/**'],
      }),
      project('e2e', ['test/e2e/**/*.test.ts'], {
        testTimeout: 180_000,
        hookTimeout: 300_000,
        globalSetup: 'test/e2e/package-once.ts',
        maxWorkers: 2,
        sequence: { groupOrder: 1 },
      }),
      project('fixture', ['test/storage/record-fixture.ts']),
      project('live', ['test/live/**/*.test.ts'], { testTimeout: 300_000, hookTimeout: 1_200_000 }),
    ],
  },
});
