import type { AgentTask, Tool } from '@watch-and-learn/contracts';
import { abridged } from './browser-tools.ts';
import { ownTools } from './own-tools.ts';
import type { Surroundings } from './request.ts';
import { withDeclaration } from './risks/declaration.ts';
import { routineTool } from './routine-tools.ts';

/** Most runs never have a use for these three. Once called, a tool stays, since the conversation names it. */
function toolsWithoutUse({ turns }: AgentTask, { files, observation, savedSecrets }: Surroundings): string[] {
  const called = new Set(turns.flatMap(({ calls }) => calls.map(({ name }) => name)));
  const hasUse = {
    browser_upload_file: files.length > 0,
    browser_handle_dialog: observation.dialog !== undefined,
    type_secret: savedSecrets.length > 0 || called.has('ask_for_secret'),
  };
  return Object.entries(hasUse).flatMap(([name, has]) => (has || called.has(name) ? [] : name));
}

export function offeredTools(task: AgentTask, surroundings: Surroundings): Tool[] {
  const leftOut = toolsWithoutUse(task, surroundings);
  return [
    ...[...surroundings.browserTools.map(withDeclaration), ...ownTools]
      .filter(({ name }) => !leftOut.includes(name))
      .map(abridged),
    ...surroundings.similar.map(({ routine, tool }) => routineTool(routine, tool)),
  ];
}
