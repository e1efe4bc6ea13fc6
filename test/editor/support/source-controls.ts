import type { Workbench } from './workbench';

/** What Culprit shows in and around a text editor. */
export function controlsOf({ page }: Workbench) {
  const dialog = page.locator('.monaco-dialog-box');
  const toasts = page.locator('.notifications-toasts');
  return {
    dialog,
    toasts,
    lens: (text: string | RegExp) =>
      page.locator('.codelens-decoration a:visible', { hasText: text }),
    diff: page.locator('.monaco-diff-editor:visible'),
    press: (name: string) => dialog.or(toasts).getByRole('button', { name, exact: true }).click(),
  };
}
