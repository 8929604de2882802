import type { ToolClass } from '../../src/domain/policy';
import { makeVisible } from '../../src/domain/visible';
import { IconButton, LinkButton } from '../controls/basics';
import { dotted } from '../format';
import { useAnswer } from '../hooks';
import { act } from '../host';
import { Page } from './page';

const CLASSES: Record<ToolClass, string> = {
  read: 'Reading files',
  write: 'Editing files',
  delete: 'Deleting files',
  command: 'Commands',
  commit: 'Commits',
  web: 'Web access',
  mcp: 'MCP tools',
  memory: 'Changes to memory',
};
const SCOPES = { task: 'For this task', project: 'Always in this project' };

export function Permissions() {
  const { value: grants, error, refresh } = useAnswer({ type: 'grants' });
  return (
    <Page title="Permissions" error={error}>
      <p class="muted">
        {grants?.length === 0
          ? 'What you allow for a task or for this project is listed here. There is nothing yet.'
          : 'FreeCode does these without asking.'}
      </p>
      <ul aria-label="Grants">
        {grants?.map(({ key, scope, subject, class: kind }) => {
          const whole = subject === '*';
          const name = whole ? CLASSES[kind] : makeVisible(subject);
          return (
            <li key={key} class="entry line">
              <div class="grow">
                {whole ? name : <code class="command">{name}</code>}
                <p class="small muted">{dotted(!whole && CLASSES[kind], SCOPES[scope])}</p>
              </div>
              <IconButton
                icon="trash"
                label={`Revoke ${name}`}
                onClick={() => act({ type: 'revokeGrant', key }).then(refresh)}
              />
            </li>
          );
        })}
      </ul>
      <LinkButton onClick={() => act({ type: 'openSettings' })}>Edit the allow lists in settings</LinkButton>
    </Page>
  );
}
