import { useComputed } from '@preact/signals';
import type { FunctionComponent } from 'preact';
import { activityLook } from './activity';
import { Conversation } from './chat/conversation';
import { Composer } from './composer/composer';
import { Banner } from './controls/banner';
import { IconButton } from './controls/basics';
import { Footer } from './dock/footer';
import { Header } from './dock/header';
import { StatusBar } from './dock/status-bar';
import { Trays } from './dock/trays';
import { panel, problem, task, type View, view } from './store';
import { Backlog } from './views/backlog';
import { Connections } from './views/connections';
import { History } from './views/history';
import { Memory } from './views/memory';
import { Permissions } from './views/permissions';
import { Unavailable } from './views/unavailable';

const PAGES: Record<Exclude<View, 'chat'>, FunctionComponent> = {
  history: History,
  backlog: Backlog,
  permissions: Permissions,
  memory: Memory,
  connections: Connections,
};

function Announcer() {
  const announcement = useComputed(() => {
    if (!task.value) return '';
    const { label, detail } = activityLook(task.value.activity);
    return detail ? `${label}. ${detail}` : label;
  });
  return (
    <div class="unseen" role="status" aria-label="Announcements">
      {announcement}
    </div>
  );
}

function Problem() {
  if (!problem.value) return null;
  const { text, level } = problem.value;
  return (
    <div class="problem" data-kind={level} role="alert">
      <Banner level={level}>{text}</Banner>
      <IconButton icon="close" label="Dismiss" onClick={() => (problem.value = undefined)} />
    </div>
  );
}

export function App() {
  const ready = useComputed(() => panel.value.kind === 'ready').value;
  const Page = ready && view.value !== 'chat' ? PAGES[view.value] : undefined;
  return (
    <main class="app" aria-label="FreeCode">
      {Page && <Page />}
      {!Page && <Header />}
      {!Page && (ready ? <Conversation /> : <Unavailable />)}
      <div class="dock">
        {!Page && <Trays />}
        <StatusBar />
        <Problem />
        {!Page && <Composer />}
        {!Page && <Footer />}
      </div>
      <Announcer />
    </main>
  );
}
