import type { Detector } from '../checks/project-folder';
import type { Ecosystem } from './ecosystem';

const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

const detect: Detector = async (project) => {
  const makefile = await project.read(MAKEFILES.find(project.has) ?? 'Makefile');
  const target = ['test', 'tests', 'check'].find((name) =>
    new RegExp(`^${name} *:(?!=)`, 'm').test(makefile),
  );
  return target ? [{ kind: 'test', command: `make ${target}` }] : [];
};

export const make: Ecosystem = {
  name: 'make',
  manifests: /^(GNUm|m|M)akefile$/,
  sources: /./,
  detect,
  lastResort: true,
  readers: [],
};
