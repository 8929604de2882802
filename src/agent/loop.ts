import { isResting, type Phase, teamOf, type WorkingPhase } from '../domain/task';
import type { LoopContext, Service } from './context';
import { prepare } from './phases/prepare';
import { readReply } from './phases/read-reply';
import { request } from './phases/request';
import { runPlan } from './phases/run-plan';
import { verify } from './phases/verify';
import { offerTeamResult } from './team/conclusion';
import { advanceTeam } from './team/team-run';

function advance(context: LoopContext<Service>, phase: WorkingPhase): Promise<Phase> {
  switch (phase.kind) {
    case 'team':
      return advanceTeam(context, phase.team);
    case 'offering':
      return offerTeamResult(context);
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
export async function runLoop(context: LoopContext<Service>): Promise<void> {
  const { task, services, signal } = context;
  while (!isResting(task.phase)) {
    signal.throwIfAborted();
    const team = teamOf(task.phase);
    const next = await advance(context, task.phase);
    // A question about a team's result is answered, and then the result is on offer again.
    task.phase = next.kind === 'ended' && task.teamResult ? { kind: 'offering' } : next;
    await services.save(task);
    if (team && !teamOf(task.phase)) await services.roster.dismiss(team);
  }
}
