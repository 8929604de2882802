import { Button } from '../controls/toolkit';
import { act } from '../host';
import { panel } from '../store';
import { Intro } from './intro';

/** Why there is no session, and what to do about it. */
export function Unavailable() {
  const state = panel.value;
  const action = (type: 'openFolder' | 'manageTrust' | 'openSettings', label: string) => (
    <Button primary onClick={() => act({ type })}>
      {label}
    </Button>
  );
  return (
    <div class="unavailable">
      {state.kind === 'starting' && <Intro title="FreeCode" text="Opening the project" />}
      {state.kind === 'no-folder' && (
        <Intro
          icon="folder-opened"
          title="No folder is open"
          text="FreeCode works on the files of a project."
        >
          {action('openFolder', 'Open Folder')}
        </Intro>
      )}
      {state.kind === 'restricted' && (
        <Intro
          icon="workspace-untrusted"
          title="This workspace is not trusted"
          text="FreeCode edits files and runs commands, so it stays off in Restricted Mode."
        >
          {action('manageTrust', 'Manage Workspace Trust')}
        </Intro>
      )}
      {state.kind === 'broken' && (
        <Intro icon="error" title="FreeCode could not start" text={state.message}>
          {action('openSettings', 'Open settings')}
        </Intro>
      )}
    </div>
  );
}
