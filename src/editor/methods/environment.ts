import * as vscode from 'vscode';
import { EXAMPLE_JUDGE } from '../example';
import type { Handler } from './call';

export const environment: Handler<'environment'> = (_, { services, session }) => ({
  trusted: vscode.workspace.isTrusted,
  exampleJudge: services.example.folderOf(session.uri) && EXAMPLE_JUDGE,
});

const SET_UP_COMMANDS = { trust: 'workbench.trust.manage', model: 'culprit.chooseModel' };

export const setUp: Handler<'setUp'> = async ({ what }) => {
  await vscode.commands.executeCommand(SET_UP_COMMANDS[what]);
  return null;
};
