import * as vscode from 'vscode';

const CTRL_C = '\x03';

/** A terminal that shows a command's output. Ctrl+C in it, or closing it, calls `onStop`. */
export function openTerminal(name: string, onStop: () => void) {
  const written = new vscode.EventEmitter<string>();
  // What is written before VS Code opens the terminal would be lost.
  let held: string[] | undefined = [];
  const pty: vscode.Pseudoterminal = {
    onDidWrite: written.event,
    open() {
      written.fire(held?.join('') ?? '');
      held = undefined;
    },
    close: onStop,
    handleInput(keys) {
      if (keys.includes(CTRL_C)) onStop();
    },
  };
  const iconPath = new vscode.ThemeIcon('record');
  const terminal = vscode.window.createTerminal({ name, pty, iconPath, isTransient: true });
  terminal.show(true);

  function write(text: string): void {
    const lines = text.replace(/\r?\n/g, '\r\n');
    if (held) held.push(lines);
    else written.fire(lines);
  }
  /** Culprit's own words, set apart from the command's. */
  const remark = (text: string) => write(`\x1b[3m${text}\x1b[0m\n`);
  return { write, remark, dispose: () => terminal.dispose() };
}

export type Terminal = ReturnType<typeof openTerminal>;
