/** Centres an element in its pane. `scrollIntoView` would also scroll the findings out of sight. */
export function revealInPane(element: Element | null | undefined): void {
  const pane = element?.closest('.pane-body');
  if (!element || !pane) return;
  const [inner, outer] = [element.getBoundingClientRect(), pane.getBoundingClientRect()];
  pane.scrollTop += inner.top - outer.top - Math.max(0, (outer.height - inner.height) / 2);
}
