import { Validator } from '@cfworker/json-schema';
import { isObject, type Json, type JsonObject } from '../../trace/json';
import { lineAt, SHARES, slip, type Clue } from './clue';
import { succeeded, type Action } from './run/actions';
import type { Run } from './run/run';

type Validators = Map<JsonObject, Validator>;

export function badArguments({ actions, isRecovered }: Run): Clue[] {
  const validators: Validators = new Map();
  return actions.flatMap((action): Clue[] => {
    const { name, args, author, request, failure } = action;
    const problem = problemWith(action, validators);
    if (problem === undefined) return [];
    const sentence = `Its arguments for ${name} ${problem}`;
    const wasForgiven =
      succeeded(action) && !problemWith({ ...action, args: loosely(args) }, validators);
    const verdict = wasForgiven
      ? { sentence, isFault: false, share: SHARES.strong }
      : slip(sentence, isRecovered(action));
    const quote = request ? lineAt(request.arguments) : failure?.message;
    return [{ span: author, fixType: 'tool_schema', quote, ...verdict }];
  });
}

function problemWith(action: Action, validators: Validators): string | undefined {
  const { name, args, caller, request, failure } = action;
  const schema = caller?.call?.request.tools.find((tool) => tool.name === name)?.parameters;
  if (request && schema?.type === 'object') {
    if (!isObject(args)) return 'are not a JSON object.';
    const breach = breachOf(schema, args, validators);
    if (breach) return `break the tool's schema: ${breach}`;
  }
  return failure?.cause === 'arguments' ? 'were rejected by the tool.' : undefined;
}

/** As most frameworks read arguments: "2" is a number, and null is nothing. */
function loosely(args: Json): Json {
  if (!isObject(args)) return args;
  const given = Object.entries(args).filter(([, value]) => value !== null);
  const isNumeral = (value: unknown) => typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value);
  return Object.fromEntries(
    given.map(([key, value]) => [key, isNumeral(value) ? Number(value) : value]),
  );
}

function breachOf(schema: JsonObject, args: Json, validators: Validators): string | undefined {
  try {
    // The validator marks the schema that it is given, so it gets a copy.
    const validator = validators.get(schema) ?? new Validator(structuredClone(schema));
    validators.set(schema, validator);
    const { errors } = validator.validate(args);
    // Errors run from the outermost to the most precise; `false` only repeats the one before.
    const error = errors.findLast(({ keyword }) => keyword !== 'false');
    if (!error) return undefined;
    const field = decodeURI(error.instanceLocation).replace(/^#\/?/, '');
    const subject = field === '' ? 'the call' : `"${field}"`;
    return lineAt(
      error.error
        .replace(/^Instance type/, 'Instance of type')
        .replace(/^(Instance|String)/, () => subject),
    );
  } catch {
    // A schema that cannot be compiled says nothing about the arguments.
    return undefined;
  }
}
