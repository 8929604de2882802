import { defineConfig } from 'vitest/config';

const project = (name, include, options) => ({
  test: { name, include, testTimeout: 60_000, hookTimeout: 120_000, ...options },
});

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      project('unit', ['test/**/*.test.ts'], {
        // Optimising SQLite and the grammars anew for each file costs more than it saves.
        execArgv: ['--liftoff-only'],
        exclude: ['test/e2e/**', 'test/live/**'],
      }),
      project('e2e', ['test/e2e/**/*.test.ts'], {
        testTimeout: 180_000,
        hookTimeout: 300_000,
        fileParallelism: false,
      }),
      project('fixture', ['test/storage/record-fixture.ts']),
      project('live', ['test/live/**/*.test.ts'], { testTimeout: 300_000, hookTimeout: 1_200_000 }),
    ],
  },
});
