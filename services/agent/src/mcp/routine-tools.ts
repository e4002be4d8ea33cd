import { hash } from 'node:crypto';
import { FileRef, type Output, type Parameter, type Routine, type Run } from '@watch-and-learn/contracts';
import { z } from 'zod';
import { clip } from '../agent/clip.ts';
import { argumentSchema } from '../agent/routine-tools.ts';
import type { McpCaller } from './caller.ts';
import { reportWhenSettled, RunReport } from './run-tools.ts';
import { defineTool, type McpTool } from './tool.ts';

/** Clients put the server's name in front, and models take 64 characters in all. */
const longestWords = 24;

const options = {
  sessionId: z.string().optional().describe('A browser to run it in. By default it gets one of its own.'),
  profile: z.string().optional().describe('For a browser of its own: the name under which sign-ins are kept.'),
};

function keyOf({ id }: Routine): string {
  return hash('sha256', id).slice(0, 8);
}

/** The words are for the model. Only the key finds the routine, so a name outlasts a new description. */
function toolName(routine: Routine): string {
  const fixed = routine.wordings[0]?.filter((part) => typeof part === 'string').join(' ') ?? '';
  const words =
    fixed
      .normalize('NFD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  const fitting = words.filter((_, index) => words.slice(0, index + 1).join('_').length <= longestWords);
  return ['routine', ...fitting, keyOf(routine)].join('_');
}

function describe({ description, wordings: [wording], ownerEmail, parameters }: Routine): string {
  const slotted = wording?.map((part) => (typeof part === 'string' ? part : `{${part.parameter}}`)).join('');
  return [
    `${clip(slotted ?? description, 500)}\nA task that ${ownerEmail ?? 'your user'} taught. It runs in a real browser.`,
    parameters.some(({ secret }) => secret) ? ' It takes its passwords from saved secrets, or asks your user.' : '',
  ].join('');
}

function inputOf(parameter: Parameter): z.ZodType {
  const { label, example, required, kind } = parameter;
  const schema = argumentSchema(parameter);
  const taught = example && kind !== 'file' ? JSON.stringify(clip(example, 200)) : undefined;
  const about = [
    `${label}.`,
    schema.description,
    taught && (required ? `Such as ${taught}.` : `By default ${taught}.`),
  ];
  return (required ? schema : schema.optional()).describe(about.filter(Boolean).join(' '));
}

function outputOf({ kind, columns = [] }: Output): z.ZodType {
  switch (kind) {
    case 'value':
      return z.string();
    case 'list':
      return z.array(z.string());
    case 'table':
      return z.array(z.object(Object.fromEntries(columns.map((column) => [column, z.string()]))));
    case 'file':
      return z.object(FileRef.shape).describe('Fetch it with get_file.');
  }
}

function toolOf(routine: Routine): McpTool {
  const open = routine.parameters.filter(({ secret }) => !secret);
  const isArgument = ([name]: [string, unknown]): boolean => open.some((parameter) => parameter.name === name);
  const outputs = (routine.outputs ?? []).map((output) => [output.name, outputOf(output).optional()] as const);
  return defineTool<Record<string, unknown>>({
    name: toolName(routine),
    // A parameter that has an option's name takes its place.
    input: z
      .strictObject({ ...options, ...Object.fromEntries(open.map((each) => [each.name, inputOf(each)])) })
      .describe(describe(routine)),
    output: RunReport.extend({ outputs: z.object(Object.fromEntries(outputs)) }),
    async call(given, caller) {
      const chosen = Object.fromEntries(Object.entries(given).filter((entry) => !isArgument(entry)));
      if (typeof chosen.sessionId === 'string') await caller.refuseWhilePersonDrives(chosen.sessionId);
      const body = { ...chosen, arguments: Object.fromEntries(Object.entries(given).filter(isArgument)) };
      return reportWhenSettled(await caller.api<Run>('POST', ['routines', routine.id, 'runs'], body), caller);
    },
  });
}

export async function routineTools({ services, user }: McpCaller): Promise<McpTool[]> {
  return (await services.library.list(user.id)).map(toolOf);
}

export async function routineToolNamed(name: string, { services, user }: McpCaller): Promise<McpTool | undefined> {
  if (!name.startsWith('routine_')) return undefined;
  const [only, ...others] = (await services.library.list(user.id)).filter((each) => name.endsWith(`_${keyOf(each)}`));
  return only && others.length === 0 ? toolOf(only) : undefined;
}
