import fs from 'node:fs';
import { expect, test } from 'vitest';
import manifest from '../../../package.json';
import { ACTIONS } from '../../../src/editor/protocol';

const { commands, configuration, menus, walkthroughs } = manifest.contributes;

test('every action is in the palette, and every menu names a declared command', () => {
  const declared = commands.map(({ command }) => command);
  const inMenus = Object.values(menus).flatMap((menu) => menu.map(({ command }) => command));
  const wanted = [...ACTIONS.map((action) => `culprit.${action}`), ...inMenus];
  expect(wanted.filter((command) => !declared.includes(command))).toEqual([]);
});

test('no workspace can set where requests are sent', () => {
  const scopes = Object.values(configuration.properties).map(({ scope }) => scope);
  expect(new Set(scopes)).toEqual(new Set(['machine']));
});

test('the walkthrough’s pages exist', () => {
  const pages = walkthroughs.flatMap(({ steps }) => steps.map(({ media }) => media.markdown));
  expect(pages.filter((page) => !fs.existsSync(page))).toEqual([]);
});
