import { Component } from 'preact';
import type { ChatItem } from '../../src/domain/chat';
import { Banner } from '../controls/banner';
import { Markdown } from '../markdown/markdown';
import { CommandCard } from './command';
import { Offers } from './offers';
import { Reply } from './reply';
import { ResultCard } from './result';
import { isListing } from './scrolling';
import { ChangesCard, ToolCard } from './steps';
import { UserMessage } from './user-message';

const NAMES: Record<ChatItem['kind'], string> = {
  user: 'You',
  reply: 'Reply',
  tool: 'Tool',
  changes: 'Changes',
  command: 'Command',
  notice: 'Notice',
  result: 'Result',
};

interface Props {
  item: ChatItem;
  /** Nothing since has taken its place, so what it offers or reports still applies. */
  current: boolean;
}

function body({ item, current }: Props) {
  switch (item.kind) {
    case 'user':
      return <UserMessage text={item.text} />;
    case 'reply':
      return <Reply {...item} />;
    case 'tool':
      return <ToolCard {...item} />;
    case 'changes':
      return <ChangesCard {...item} />;
    case 'command':
      return <CommandCard {...item} current={current} />;
    case 'result':
      return <ResultCard {...item} current={current} />;
    case 'notice':
      return (
        <Banner level={item.level}>
          <Markdown text={item.text} />
          {current && <Offers offers={item.offers} />}
        </Banner>
      );
  }
}

/** Renders again only when its own item changes, and keeps a failure to render from the other rows. */
export class Row extends Component<Props, { failed?: ChatItem }> {
  override shouldComponentUpdate(next: Props, nextState: { failed?: ChatItem }) {
    const { item, current } = this.props;
    return next.item !== item || next.current !== current || nextState.failed !== this.state.failed;
  }

  override componentDidCatch() {
    this.setState({ failed: this.props.item });
  }

  render() {
    const { item } = this.props;
    return (
      <article
        class={isListing(item) ? 'row-notice listing' : `row-${item.kind}`}
        tabIndex={isListing(item) ? 0 : undefined}
        aria-label={item.kind === 'command' && item.check ? 'Check' : NAMES[item.kind]}
      >
        {item.by && <p class="small muted">{item.by}</p>}
        {this.state.failed === item ? (
          <p class="verbatim">{'text' in item ? item.text : NAMES[item.kind]}</p>
        ) : (
          body(this.props)
        )}
      </article>
    );
  }
}
