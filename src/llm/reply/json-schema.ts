import { z } from 'zod';
import { actionSchema } from '../../domain/actions';

// A plain union becomes `anyOf`, which more services accept than `oneOf`.
const replySchema = z.object({
  actions: z.array(z.union(actionSchema.options)),
  status: z.enum(['continue', 'done', 'needs_input']),
  message: z.string(),
  plan: z.array(z.object({ step: z.string(), state: z.enum(['todo', 'doing', 'done']) })).optional(),
  context_update: z
    .object({ facts: z.array(z.string()).optional(), summary: z.string().optional() })
    .optional(),
});

/** The reply contract for providers' schema modes. It has optional fields, so it is not for strict mode. */
export function replyJsonSchema(): Record<string, unknown> {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(replySchema, {
    io: 'input',
    override: ({ jsonSchema }) => {
      // Services that compile the schema to a grammar seldom know tuples.
      if (!jsonSchema.prefixItems) return;
      delete jsonSchema.prefixItems;
      Object.assign(jsonSchema, { items: { type: 'integer', minimum: 1 }, minItems: 2, maxItems: 2 });
    },
  });
  return schema;
}
