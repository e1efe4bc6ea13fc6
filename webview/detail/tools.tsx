import type { CallView, SpanDetail } from '../../src/editor/protocol';
import { Disclosure, Icon } from '../parts';
import { useStore } from '../store';
import { isNotable, RichText } from './rich-text';

export function Tools({ detail }: { detail: SpanDetail }) {
  const tools = detail.call?.tools ?? [];
  if (tools.length === 0) {
    return <p className="muted">The trace records no tool definitions for this call.</p>;
  }
  return tools.map((tool, index) => <Definition key={index} tool={tool} />);
}

export function Definition({ tool }: { tool: CallView['tools'][number] }) {
  const notable = useStore((state) => isNotable(tool.definition, state));
  return (
    <article className="message">
      <div className="row speaker">
        <Icon name="tools" tint="kind-tool" />
        <b className="line">{tool.name}</b>
      </div>
      {tool.description && <p className="text">{tool.description}</p>}
      <Disclosure title="Definition" open={notable}>
        <RichText text={tool.definition} />
      </Disclosure>
    </article>
  );
}
