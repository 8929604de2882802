import { expect, it } from 'vitest';
import { killAtRandom } from './kills';

it('thirty kills lose no task, damage no file, and repeat no command or stored reply', async () => {
  expect(await killAtRandom(30, 1)).toMatchObject({ kills: 30, faults: [], strays: [] });
}, 900_000);
