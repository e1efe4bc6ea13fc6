import { useEffect, useRef, useState } from 'react';
import type {
  CallView,
  MessageView,
  RichText as Text,
  SpanDetail,
} from '../../src/editor/protocol';
import { standingOfCause, STANDINGS } from '../blame';
import { counted, number } from '../format';
import { Disclosure, Link, Note } from '../parts';
import { useStore } from '../store';
import { viewOf } from '../views';
import { Departure } from '../wrong-step';
import { hasMatch, Matches } from './matches';
import { Message } from './message';
import { revealHit, revealInPane } from './reveal';
import { isNotable, plain, RichText } from './rich-text';
import { Definition } from './tools';

const EARLIER_AT_FIRST = 30;

export function Content({ detail }: { detail: SpanDetail }) {
  const { error, stackTrace, call, input, output, documents } = detail;
  const hasCall = call !== undefined && (call.messages.length > 0 || call.reply !== undefined);
  const isInView = useStore((state) => viewOf(state) === 'conversation');
  const top = useRef<HTMLDivElement>(null);
  const match = useStore((state) => state.match);
  useEffect(() => {
    if (match) revealHit(top.current?.querySelector('mark.hit'));
  }, [match]);
  return (
    <div className="stack" ref={top}>
      {!isInView && <Departure span={detail.id} />}
      {error && (
        <Note kind="error">
          <span className="text">
            <Matches text={error} />
          </span>
        </Note>
      )}
      {stackTrace && (
        <Disclosure title="Stack trace" open={hasMatch(stackTrace, match)}>
          <div className="text code">
            <Matches text={stackTrace} />
          </div>
        </Disclosure>
      )}
      {hasCall && <Conversation call={call} span={detail.id} />}
      {input && (
        <section className="message">
          <h4>Input</h4>
          <RichText text={input} />
        </section>
      )}
      {documents.map(({ title, score, body }, index) => (
        <section key={index} className="message tool">
          <div className="row speaker">
            <b className="line rest">{title}</b>
            <UnsentTag span={detail.id} body={body} />
            {score !== undefined && <span className="muted">score {number(score)}</span>}
          </div>
          <RichText text={body} />
        </section>
      ))}
      {output && (
        <section className="message">
          <h4>Output</h4>
          <RichText text={output} />
        </section>
      )}
      {!hasCall && !input && !output && documents.length === 0 && (
        <p className="muted">
          The trace holds no input or output for this span. If you expected some, turn on content
          capture in your instrumentation. Raw shows all that was recorded.
        </p>
      )}
    </div>
  );
}

/** A confirmed cause that was never sent is no piece of any call, so its document is marked. */
function UnsentTag({ span, body }: { span: string; body: Text }) {
  const cause = useStore(({ report }) =>
    report?.root_causes.find(
      ({ intervention, pieces }) =>
        intervention === 'restore' &&
        pieces.some(({ span_id, text }) => span_id === span && text === plain(body)),
    ),
  );
  const tag = useRef<HTMLElement>(null);
  useEffect(() => {
    if (cause) revealInPane(tag.current);
  }, [cause]);
  if (!cause) return null;
  const standing = standingOfCause(cause);
  return (
    <span ref={tag} className={`tag ${standing}`}>
      {STANDINGS[standing].label}: not sent
    </span>
  );
}

const textsOf = ({ body, toolCalls }: MessageView) => [
  body,
  ...toolCalls.map((call) => call.arguments),
];

function Conversation({ call, span }: { call: CallView; span: string }) {
  const { messages, reply, tools } = call;
  const isWrong = useStore(({ wrongOutput }) => wrongOutput === span);
  const suspectTool = useStore((state) =>
    tools.find(({ definition }) => isNotable(definition, { ...state, match: undefined })),
  );
  const match = useStore((state) => state.match);
  const found = tools.filter(
    (tool) => tool !== suspectTool && hasMatch(plain(tool.definition), match),
  );
  return (
    <>
      {suspectTool && <Definition tool={suspectTool} />}
      {call.earlier > 0 && call.earlier < messages.length && <h4>New since the previous call</h4>}
      {messages.slice(call.earlier).map((message, index) => (
        <Message key={index} message={message} />
      ))}
      {reply && <h4>Reply</h4>}
      {reply && <Message message={reply} isWrong={isWrong} />}
      {found.length > 0 && <h4>Tool definitions</h4>}
      {found.map((tool, index) => (
        <Definition key={index} tool={tool} />
      ))}
      {call.earlier > 0 && <Earlier messages={messages.slice(0, call.earlier)} />}
    </>
  );
}

function Earlier({ messages }: { messages: MessageView[] }) {
  const lastNotable = useStore((state) =>
    messages.findLastIndex((message) => textsOf(message).some((text) => isNotable(text, state))),
  );
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll
    ? messages
    : messages.slice(0, Math.max(EARLIER_AT_FIRST, lastNotable + 1));
  return (
    <Disclosure title={counted(messages.length, 'earlier message')} open={lastNotable >= 0}>
      {shown.map((message, index) => (
        <Message key={index} message={message} />
      ))}
      {shown.length < messages.length && (
        <Link onClick={() => setShowsAll(true)}>Show {messages.length - shown.length} more</Link>
      )}
    </Disclosure>
  );
}
