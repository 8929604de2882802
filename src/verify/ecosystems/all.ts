import { cargo } from './cargo';
import { declared } from './declared';
import type { Ecosystem } from './ecosystem';
import { go } from './go';
import { jvm } from './jvm';
import { make } from './make';
import { node } from './node';
import { python } from './python';

/** In the order in which one folder's checks run. */
export const ECOSYSTEMS: Ecosystem[] = [node, python, go, cargo, jvm, declared, make];
