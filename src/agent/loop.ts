import { isResting, type Phase, teamOf, type WorkingPhase } from '../domain/task';
import type { LoopContext } from './context';
import { prepare } from './phases/prepare';
import { readReply } from './phases/read-reply';
import { request } from './phases/request';
import { runPlan } from './phases/run-plan';
import { verify } from './phases/verify';
import { advanceTeam } from './team/team-run';

function advance(context: LoopContext, phase: WorkingPhase): Promise<Phase> {
  switch (phase.kind) {
    case 'team':
      return advanceTeam(context, phase.team);
    case 'preparing':
      return prepare(context);
    case 'ready':
      return request(context, phase);
    case 'replied':
      return readReply(context, phase.reply);
    case 'running':
      return runPlan(context, phase.run);
    case 'verifying':
      return verify(context, phase);
  }
}

/** Works until the task needs the user. Every phase is saved before it is acted on. */
export async function runLoop(context: LoopContext): Promise<void> {
  const { task, services, signal } = context;
  while (!isResting(task.phase)) {
    signal.throwIfAborted();
    const team = teamOf(task.phase);
    task.phase = await advance(context, task.phase);
    await services.save(task);
    if (team && !teamOf(task.phase)) await services.crew.dismiss(team);
  }
}
