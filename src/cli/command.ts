import type { Host } from '../operations/options';
import type { Flags, FlagValues } from '../arguments/flags';

export interface CommandContext {
  flags: FlagValues;
  /** Arguments that are not flags, up to `--`. */
  positionals: string[];
  /** What follows `--`. */
  trailing: string[];
  /** From the shared flags, with the key from the environment and Ctrl+C as the signal. */
  host: Omit<Host, 'onEvent'>;
  /** One line on standard error. */
  progress(line: string): void;
}

/** Only the form that was asked for is built. */
export interface CommandResult {
  json(): unknown;
  text(): string;
  markdown?(): string | undefined;
  /** Undefined where the operation has no format with this ending. Its secrets are masked. */
  format?(ending: string): string | undefined;
  exitCode?: number;
}

export interface Command {
  /** What follows the command's name, such as `FILE [flags]`. */
  usage: string;
  flags: Flags;
  /** Flags that it cannot take, each with the reason. */
  refused?: Map<string, string>;
  /** Set when `--output` names something that the command writes itself. */
  writesOutput?: boolean;
  run(context: CommandContext): Promise<CommandResult>;
}
