import * as v from 'valibot';
import { CulpritError, type ErrorKind } from '../errors';
import type { Host } from './options';
import type { Advice } from '../reports/outline';

/** One line of the table behind every front end. */
export interface Operation<
  Entries extends v.ObjectEntries = v.ObjectEntries,
  Output = unknown,
  Plan = unknown,
  Event = unknown,
> {
  input: v.StrictObjectSchema<Entries, undefined>;
  /** What would be sent, run and spent. Absent where nothing ever is. */
  plan?(input: InputOf<Entries>, host: Host<Event>): Promise<Plan>;
  run(input: InputOf<Entries>, host: Host<Event>): Promise<Output>;
  text(output: Output, context: FrontEndWording & { input: InputOf<Entries> }): string;
  markdown?(output: Output): string | undefined;
  /** Further forms that a file can take, by the ending of its name. */
  formats?: Record<string, Format<Output>>;
  /** Where the output itself may be too large to write. */
  json?(output: Output): unknown;
  /** A line of progress. */
  describe?(event: Event): string | undefined;
  /** For an operation that answers yes or no. Null is "cannot tell". */
  verdict?(output: Output): boolean | null;
  /** For an operation that goes on past errors: the worst that it met. */
  failure?(output: Output): ErrorKind | 'crash' | undefined;
}

export interface FrontEndWording {
  /** An option's name as the front end spells it. */
  named: (option: string) => string;
  advice: Advice;
}

/** Written as a method, so that any operation's formats fit the table's type. */
type Format<Output> = { write(output: Output, wording: FrontEndWording): string }['write'];

export type InputOf<Entries extends v.ObjectEntries> = v.InferOutput<
  v.StrictObjectSchema<Entries, undefined>
>;

export const defineOperation = <
  Entries extends v.ObjectEntries,
  Output,
  Plan = never,
  Event = never,
>(
  operation: Operation<Entries, Output, Plan, Event>,
) => operation;

/** How a person gives an option. */
export interface OptionInfo {
  help: string;
  /** Its placeholder, which a switch lacks. FILE, PATH or DIR declares a path. */
  value?: string;
  kinds?: readonly string[];
  /** What to say to someone who gives a flag of another kind. */
  whyOnlyThese?: string;
  /** May be given more than once. */
  repeats?: boolean;
  /**
   * Lets an assistant's tool call give it. Never for what names an endpoint or code, or writes.
   * A path is confined to the user's folders, and with "as text" the value is never read as one.
   */
  safe?: true | 'as text';
}

/** An input that the command line offers. Any other is for programs alone. */
export const option = <Schema extends v.GenericSchema>(schema: Schema, info: OptionInfo) =>
  Object.assign(v.optional(schema), { info });

export const safe = <Option extends { info: OptionInfo }>(
  given: Option,
  how: OptionInfo['safe'] = true,
): Option => ({ ...given, info: { ...given.info, safe: how } });

export const switchOption = (help: string) => option(v.boolean(), { help });
export const textOption = (value: string, help: string) => option(v.string(), { value, help });
export const listOption = (value: string, help: string) =>
  option(v.array(v.pipe(v.string(), v.regex(/\S/, 'It is empty'))), {
    value,
    help: `${help} (repeatable)`,
    repeats: true,
  });
export const countOption = (help: string) =>
  option(v.pipe(v.number(), v.integer(), v.minValue(1)), { value: 'N', help });
export const choiceOption = <const Choices extends readonly string[]>(
  choices: Choices,
  help: string,
) => option(v.picklist(choices), { value: 'NAME', help: `${help}: ${choices.join(', ')}` });

export const callback = <Signature>() =>
  v.custom<Signature>((value) => typeof value === 'function', 'Expected a function');

/** Refuses a mistyped option, which would otherwise be ignored and leave its default at work. */
export function validated<Schema extends v.GenericSchema>(schema: Schema, given: unknown) {
  const parsed = v.safeParse(schema, given);
  if (parsed.success) return parsed.output;
  const [issue] = parsed.issues;
  const name = v.getDotPath(issue);
  const problem =
    issue.expected === 'never'
      ? `There is no option "${name}".`
      : `The option "${name}" is not valid. ${issue.message}.`;
  throw new CulpritError('usage', problem);
}
