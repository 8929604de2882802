import { bun } from './bun';
import { cargo } from './cargo';
import { cmake } from './cmake';
import { declared } from './declared';
import { deno } from './deno';
import { dotnet } from './dotnet';
import type { Ecosystem } from './ecosystem';
import { go } from './go';
import { jvm } from './jvm';
import { make } from './make';
import { node } from './node';
import { php } from './php';
import { python } from './python';
import { ruby } from './ruby';

/** In the order in which one folder's checks run. */
export const ECOSYSTEMS: Ecosystem[] = [
  node,
  bun,
  deno,
  python,
  go,
  cargo,
  jvm,
  ruby,
  php,
  dotnet,
  cmake,
  declared,
  make,
];
