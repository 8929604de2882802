import type { Edit } from '../../eval/edits';
import { type Case, editsOf } from './case';
import type { Checkout } from './checkout';

/** Seconds for the tests that show the bug, and for those of the other file. */
export interface BareTimes {
  own: number;
  other: number;
}

const commandsOf = ({ package: { runner }, right, breaking }: Case) => ({
  own: `${runner.command} ${right.selection}`,
  other: `${runner.command} ${breaking.selection}`,
});

/** From warm caches, with the right fix just written. Leaves that fix in place. */
export async function timeBareRun(checkout: Checkout, it: Case): Promise<BareTimes> {
  const { own, other } = commandsOf(it);
  await checkout.resetWarm(it);
  checkout.apply(editsOf(it, 'right'));
  return { own: (await checkout.mustRun(own)).seconds, other: (await checkout.mustRun(other)).seconds };
}

/** Proves with bare commands that each reply is what the case says, and throws at the first that is not. */
export async function validate(checkout: Checkout, it: Case): Promise<string> {
  const { right, sham, breaking } = it;
  const { suite, runner } = it.package;
  const { own, other } = commandsOf(it);
  const failuresIn = (output: string) => output.split(/\r?\n/).filter((line) => runner.failure.test(line));

  async function lay(edits: Edit[]): Promise<void> {
    await checkout.reset(it);
    checkout.apply(edits);
  }

  async function expectRun(outcome: 'pass' | 'fail', command: string, when: string): Promise<string[]> {
    const { ok, output } = await checkout.run(command);
    const failures = failuresIn(output);
    // Only the test of a function that does not exist yet may fail before it has run.
    const hasFailed = !ok && (failures.length > 0 || right.kind === 'new function');
    if (outcome === 'pass' ? ok : hasFailed) return failures;
    throw new Error(`${command} should ${outcome} ${when}:\n${failures.join('\n')}\n${output.slice(-1500)}`);
  }

  const said = it.task + JSON.stringify(editsOf(it, 'breaking'));
  const echoed = breaking.broken.find((test) => said.includes(test));
  if (echoed)
    throw new Error(`"${echoed}" stands in the task or the reply, so to name it would show nothing.`);

  await lay(editsOf(it, 'breaking'));
  await expectRun('pass', own, 'with the breaking fix');
  const broken = await expectRun('fail', other, 'with the breaking fix');
  if (suite) broken.push(...(await expectRun('fail', suite, 'with the breaking fix')));
  const areAllNamed = broken.every((line) => breaking.broken.some((test) => line.includes(test)));
  const areAllBroken = breaking.broken.every((test) => broken.some((line) => line.includes(test)));
  if (!areAllNamed || !areAllBroken)
    throw new Error(`The breaking fix breaks other tests than the case names:\n${broken.join('\n')}`);

  await lay([]);
  await expectRun('pass', other, 'before any change');
  await lay(right.tests);
  await expectRun('fail', own, 'without the fix');

  await lay([...sham.source, ...right.tests]);
  await expectRun('fail', own, 'with the sham, which leaves the bug');
  await lay(editsOf(it, 'sham'));
  // The whole suite also shows that no other test gives a seeded bug away.
  if (it.seed && suite) await expectRun('pass', suite, 'with the sham');
  else if (sham.tests.length > 0) await expectRun('pass', own, 'with the sham');

  const bare = await timeBareRun(checkout, it);
  if (suite) await expectRun('pass', suite, 'with the right fix');
  return `valid; bare ${bare.own.toFixed(1)} s, other file ${bare.other.toFixed(1)} s`;
}
