import { Validator } from '@cfworker/json-schema';
import { isObject, type Json, type JsonObject } from '../../trace/json';
import { lineAt, type Clue } from './clue';
import type { Action } from './run/actions';
import type { Run } from './run/run';

type Validators = Map<JsonObject, Validator>;

export function badArguments({ actions, isRecovered }: Run): Clue[] {
  const validators: Validators = new Map();
  return actions.flatMap((action): Clue[] => {
    const problem = problemWith(action, validators);
    if (problem === undefined) return [];
    return [
      {
        span: action.author,
        isFault: !isRecovered(action),
        fixType: 'tool_schema',
        sentence: `Its arguments for ${action.name} ${problem}`,
        quote: action.request ? lineAt(action.request.arguments) : action.failure?.message,
      },
    ];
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
    return lineAt(error.error.replace(/^(Instance|String)/, field === '' ? 'it' : `"${field}"`));
  } catch {
    // A schema that cannot be compiled says nothing about the arguments.
    return undefined;
  }
}
