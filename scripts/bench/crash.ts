// Usage: npm run bench:crash -- [--kills N] [--seed N]   Needs `npm run build` first.
import { parseArgs } from 'node:util';
import { killAtRandom } from '../../test/cli/kills';

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: { kills: { type: 'string', default: '300' }, seed: { type: 'string', default: '2' } },
  });
  const [count, seed] = [Number(values.kills), Number(values.seed)];
  if (!Number.isInteger(count) || count < 1 || !Number.isInteger(seed))
    throw new Error('--kills takes a whole number above 0, and --seed a whole number.');
  const { kills, tasks, faults, strays } = await killAtRandom(count, seed);
  console.log(`${kills} kills across ${tasks} tasks, seed ${seed}: ${faults.length} faults`);
  for (const fault of faults) console.log(`  ${fault}`);
  console.log(`Temporary files left in the project: ${strays.join(', ') || 'none'}`);
  if (faults.length + strays.length > 0) process.exitCode = 1;
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
