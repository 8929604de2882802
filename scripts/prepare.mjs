// npm runs this when FreeCode is installed from a clone or a git address, and before it is packed.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import path from 'node:path';
import { installDependencies, run } from './tools.mjs';

const { npm_config_global, npm_config_location, npm_config_global_prefix, npm_package_name } = process.env;
const isGlobal = npm_config_global === 'true' || npm_config_location === 'global';

/**
 * npm prepares a git address by `npm install` in a temporary clone, and passes `--global` on to it. That puts a link to
 * the clone where the package is about to be unpacked, so the package would be deleted along with the clone.
 */
function removeLinkToClone() {
  const modules = process.platform === 'win32' ? 'node_modules' : 'lib/node_modules';
  const installed = path.join(npm_config_global_prefix, modules, npm_package_name);
  if (!existsSync(installed) || realpathSync(installed) !== realpathSync('.')) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

// A global install brings nothing to build with.
if (isGlobal) installDependencies();
run(process.execPath, ['esbuild.mjs']);
if (isGlobal && process.env._PACOTE_NO_PREPARE_) removeLinkToClone();
