import type { FixType } from '../findings/finding';
import { textsIn } from '../trace/json';
import type { Span, Trace } from '../trace/model';
import type { PieceKind } from '../trace/piece';
import type { Place } from './files/source-file';
import { findText } from './find-text';
import { findFrames, findPromptId, framesOf } from './recorded';
import { contextsOf } from './sent-texts';
import { findTool } from './tools/find-tool';
import type { ToolPart } from './tools/find-tool';
import type { Workspace } from './workspace';

export interface PieceQuery {
  kind: PieceKind;
  span_id: string;
  text: string;
  source_id?: string;
}

/** One way to find the source, and what to tell the user when the answer comes from it. */
export interface Lead {
  find(): Place[];
  note?: string;
}

/** What can be looked for in a workspace about one trace. Leads are tried in order. */
export function leadsIn(workspace: Workspace, trace: Trace) {
  const spanOf = (id: string | undefined) => trace.spans.find((span) => span.id === id);

  const text = (wanted: string, spanId?: string, note?: string): Lead => ({
    find: () => findText(workspace, wanted, contextsOf(trace, wanted, spanId)),
    note,
  });

  function tool(name: string, part: ToolPart, note?: string): Lead {
    const offered = trace.spans.flatMap(({ call }) => call?.request.tools ?? []);
    const definition = offered.find((one) => one.name === name) ?? { name };
    return { find: () => findTool(workspace, definition, part), note };
  }

  function recorded({ stackTrace, error, code }: Span, note?: string): Lead {
    const frames = [...framesOf(stackTrace ?? error ?? ''), ...(code ? [code] : [])];
    return { find: () => findFrames(workspace, frames), note };
  }

  const promptId = (id: string | undefined, note?: string): Lead => ({
    find: () => (id === undefined ? [] : findPromptId(workspace, id)),
    note,
  });

  /** A call with no system prompt carries its instructions in its first message. */
  function prompt(span: Span | undefined): Lead[] {
    const messages = span?.call?.request.messages ?? [];
    const system = messages.filter(({ role }) => role === 'system');
    const prompts = system.length > 0 ? system : messages.slice(0, 1);
    return [...prompts.map((message) => text(message.text, span?.id)), promptId(span?.promptId)];
  }

  function chooserOf(span: Span): Span | undefined {
    if (span.call) return span;
    const edge = trace.edges.find(({ to, kind }) => to === span.id && kind === 'control');
    return spanOf(edge?.from) ?? trace.spans.find((one) => one.call && one.parentId === span.id);
  }

  function ofSpan(span: Span, fixType?: FixType): Lead[] {
    const name = span.toolName ?? span.name;
    const called = span.call?.reply?.toolCalls?.map((call) => call.name) ?? [];
    const body = span.call ? [] : [tool(name, 'body')];
    const schema = (span.call ? called : [name]).map((one) => tool(one, 'schema'));
    const documents = (span.documents?.map((one) => one.text) ?? textsIn(span.output))
      .slice(0, 5)
      .map((one) => text(one, span.id, 'This is a document that the step returned.'));
    const own = [...prompt(span), recorded(span), ...body];
    switch (fixType) {
      case 'prompt':
      case 'routing':
        return [...prompt(chooserOf(span)), ...own];
      case 'tool_schema':
        return [...schema, recorded(span)];
      case 'retrieval':
        return [recorded(span), ...body, ...(span.call ? [] : documents)];
      case 'infrastructure':
        return [recorded(span), ...body];
      default:
        return span.kind === 'agent' ? [...own, ...prompt(chooserOf(span))] : own;
    }
  }

  function ofPiece(piece: PieceQuery, fixType?: FixType): Lead[] {
    const span = spanOf(piece.span_id);
    const literal = text(piece.text, piece.span_id);
    const name =
      piece.kind === 'tool_schema' ? piece.source_id : (span?.toolName ?? piece.source_id);
    const noted = (leads: Lead[], what: string) =>
      leads.map((lead) => ({
        ...lead,
        note: `The text is not in the workspace. This is ${what}.`,
      }));
    if (piece.kind === 'tool_schema') {
      const definition = name === undefined ? [] : [tool(name, 'schema')];
      const isWhole = /^\s*\{/.test(piece.text);
      return isWhole
        ? definition
        : [nearFirst(literal, definition[0]), ...noted(definition, "the tool's definition")];
    }
    if (piece.kind === 'arg') {
      const schema = fixType === 'tool_schema' && name !== undefined ? [tool(name, 'schema')] : [];
      return [...schema, ...noted(span ? ofSpan(span, fixType) : [], 'the step that wrote it')];
    }
    if (
      piece.kind === 'instruction' ||
      piece.kind === 'user' ||
      (span?.call && piece.kind === 'memory')
    ) {
      return [
        literal,
        ...noted([promptId(piece.source_id ?? span?.promptId)], 'the prompt of that id'),
      ];
    }
    const part = fixType === 'tool_schema' ? 'schema' : 'body';
    const producer = [
      ...(span && !span.call ? [recorded(span)] : []),
      ...[name ?? (span?.call ? undefined : span?.name)].flatMap((one) =>
        one ? [tool(one, part)] : [],
      ),
    ];
    return [literal, ...noted(producer, 'the code that returned it')];
  }

  return { text, tool, ofSpan, ofPiece };
}

/** Many tools share a parameter's description, so the one beside this tool's definition wins. */
function nearFirst(lead: Lead, anchor: Lead | undefined): Lead {
  return {
    find() {
      const places = lead.find();
      const [near] = places.length > 1 ? (anchor?.find() ?? []) : [];
      if (!near) return places;
      const farness = ({ file, start }: Place) => {
        const distance = start >= near.start ? start - near.start : 2 * (near.start - start);
        return file.path === near.file.path ? distance / (distance + 500) : 1;
      };
      return places
        .map((place) => ({ ...place, score: place.score * (1 - 0.2 * farness(place)) }))
        .sort((a, b) => b.score - a.score);
    },
  };
}
