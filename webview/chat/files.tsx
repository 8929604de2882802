import type { FileSummary } from '../../src/domain/changes';
import { makeVisible } from '../../src/domain/visible';
import { Caution } from '../controls/banner';
import { Icon, LinkButton } from '../controls/basics';
import { Checkbox } from '../controls/toolkit';
import { plural } from '../format';
import { act } from '../host';

const ICONS = { create: 'diff-added', edit: 'diff-modified', delete: 'diff-removed', move: 'diff-renamed' };
const VERBS = { create: 'Create', edit: 'Edit', delete: 'Delete', move: 'Move' };
const MAX_FILES = 12;
const MAX_TICKS = 100;

/** The name first and the folder after it, as VS Code lists files. */
export function PathLabel({ path }: { path: string }) {
  const shown = makeVisible(path);
  const slash = shown.lastIndexOf('/');
  return (
    <span class="grow clip" title={shown}>
      {shown.slice(slash + 1)} {slash > 0 && <span class="muted small">{shown.slice(0, slash)}</span>}
    </span>
  );
}

export function FileRow({ file, onOpen }: { file: FileSummary; onOpen?(): void }) {
  const { path, movedFrom, kind, added, removed, flags } = file;

  return (
    <>
      <button type="button" class="line list-button" disabled={!onOpen} onClick={onOpen}>
        <Icon name={ICONS[kind]} tone="plain" label={VERBS[kind]} />
        <PathLabel path={path} />
        {added > 0 && <span class="added small">+{added}</span>}
        {removed > 0 && <span class="removed small">-{removed}</span>}
      </button>
      {movedFrom && <p class="small muted indented">Moved from {makeVisible(movedFrom)}</p>}
      {flags.map((flag) => (
        <Caution key={flag.text} text={flag.text} />
      ))}
    </>
  );
}

interface ChangedFilesProps {
  files: FileSummary[];
  /** Without one, the changes are the whole task's. */
  changeSetId?: string;
  /** Only what was written has a diff to open. */
  written?: boolean;
  /** Set where a command wrote them. Those whose writer is in doubt get a tick. */
  unticked?: string[];
}

export function ChangedFiles({ files, changeSetId, written = true, unticked }: ChangedFilesProps) {
  if (files.length === 0) return null;
  const hasTick = ({ path, flags }: FileSummary) =>
    unticked?.includes(path) || (unticked && flags.some(({ kind }) => kind === 'unsure'));
  const listed = files.filter((file, index) => index < MAX_FILES || (hasTick(file) && index < MAX_TICKS));
  const show = (path?: string) => act({ type: 'showChanges', changeSetId, path });
  return (
    <ul class="files">
      {listed.map((file) => {
        const row = <FileRow file={file} onOpen={written ? () => show(file.path) : undefined} />;
        if (!hasTick(file)) return <li key={file.path}>{row}</li>;
        const ticked = !unticked?.includes(file.path);
        return (
          <li key={file.path} class={`line top ${ticked ? '' : 'left-out'}`}>
            <Checkbox
              label={`${makeVisible(file.path)} is the task's`}
              checked={ticked}
              onChange={(now) => act({ type: 'tickFile', path: file.path, ticked: now, changeSetId })}
            />
            <div class="grow">{row}</div>
          </li>
        );
      })}
      {written && files.length > listed.length && (
        <li>
          <LinkButton onClick={() => show()}>Show all {plural(files.length, 'file')}</LinkButton>
        </li>
      )}
    </ul>
  );
}
