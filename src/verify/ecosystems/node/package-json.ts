import { z } from 'zod';

const manifestSchema = z.looseObject({
  scripts: z.record(z.string(), z.string().catch('')).catch({}),
  packageManager: z.string().catch(''),
});

export type Manifest = z.infer<typeof manifestSchema>;

/** A manifest that cannot be parsed has no scripts. */
export function readManifest(text: string): Manifest {
  try {
    return manifestSchema.parse(JSON.parse(text));
  } catch {
    return { scripts: {}, packageManager: '' };
  }
}

/** The names in its lists of dependencies. */
export function dependenciesOf(manifest: Manifest): string[] {
  const lists = Object.entries(manifest).filter(([key]) => /^(|dev|peer|optional)dependencies$/i.test(key));
  return [...new Set(lists.flatMap(([, list]) => Object.keys(list ?? {})))];
}

/** npm's placeholder, and any other script that only prints and exits. */
export function doesNothing(script: string): boolean {
  return script.split(/&&|\|\||;/).every((part) => /^((echo|exit|true|false|:)(\s.*)?)?$/.test(part.trim()));
}
