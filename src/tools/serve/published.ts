import type { Disposable } from '../../domain/lifecycle';
import { fileTools } from '../builtin/files';
import { projectTools } from '../catalog';
import { decisionsOf } from '../decisions';
import type { ToolHandlers } from '../mcp';
import type { ToolServices } from '../tool';
import { createToolbox } from '../toolbox';

export interface ServeOptions {
  /** Serves every tool, and approves whatever the policy does not deny. Otherwise only reads. */
  writable: boolean;
}

/** External servers are not passed on: a client can use them directly, and one of them may be this server. */
export async function publish(
  services: ToolServices,
  { writable }: ServeOptions,
): Promise<ToolHandlers & Disposable> {
  const toolbox = await createToolbox({ ...services, interactive: false });
  const all = [...projectTools, ...fileTools.map((tool) => ({ ...tool, access: 'write' }))];
  const served = all.filter(({ access }) => writable || access === 'read');
  const refusal = (text: string) => ({ ok: false, text });
  return {
    dispose: () => toolbox.dispose(),
    list: async () =>
      served.map((tool) => ({ ...tool, annotations: { readOnlyHint: tool.access !== 'write' } })),
    async call(call, { signal }) {
      const needsYes = refusal(`This server is read-only: ${call.name} needs \`freecode mcp --yes\`.`);
      const isServed = (name: string) => served.some((tool) => tool.name === name);
      if (!all.some(({ name }) => name === call.name)) return refusal(`There is no tool ${call.name}.`);
      if (!isServed(call.name)) return needsYes;
      const [step] = await toolbox.prepare([{ type: 'tool', ...call }], new Set());
      if (!step) return refusal('There was nothing to do.');
      // A hook may have turned the call into another.
      const onlyReads = step.kind === 'call' && isServed(step.call.name);
      if (!writable && (!onlyReads || decisionsOf(step).some(({ verdict }) => verdict === 'ask')))
        return needsYes;
      const { ok, text } = await toolbox.run(step, signal);
      return { ok, text };
    },
  };
}
