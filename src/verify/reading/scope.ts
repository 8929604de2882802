import type { ImportedName, Module, Use } from './module';

export interface Scope {
  parent?: Scope;
  kind: 'function' | 'block' | 'class';
  names: Map<string, ImportedName | undefined>;
}

export const newScope = (kind: Scope['kind'], parent?: Scope): Scope => ({ kind, parent, names: new Map() });

/** Gathers bindings and uses in one walk, and joins them afterwards, since a use may come first. */
export class Names {
  private readonly uses: { use: Use; scope: Scope; tolerated: boolean }[] = [];

  constructor(private readonly module: Module) {}

  bind(scope: Scope, name: string, imported?: ImportedName): void {
    // A name that is bound twice may be either, so nothing is known of its members.
    scope.names.set(name, scope.names.has(name) ? undefined : imported);
    this.module.declared.add(name);
    if (!scope.parent) this.module.topLevel.add(name);
  }

  /** A use is `tolerated` where the code is ready for the name to be missing. */
  use(scope: Scope, use: Use, tolerated = false): void {
    this.uses.push({ use, scope, tolerated });
  }

  resolve(): void {
    for (const { use, scope, tolerated } of this.uses) {
      let owner: Scope | undefined = scope;
      let inFunction = false;
      // The names of a Python class are hidden from the functions in it.
      while (owner && (!owner.names.has(use.name) || (inFunction && owner.kind === 'class'))) {
        inFunction ||= owner.kind === 'function';
        owner = owner.parent;
      }
      if (owner) owner.names.get(use.name)?.uses.push(use);
      else if (!tolerated) this.module.unbound.push(use);
    }
  }
}
