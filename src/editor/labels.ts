/** VS Code draws `$(name)` in a label as an icon. Text from a trace must stay text. */
export const literal = (text: string) => text.replaceAll('$(', '\\$(');
