import {
  type AgentCall,
  type AgentTask,
  type AgentTurn,
  limits,
  type Notice,
  type Observation,
  type Parameter,
  type Routine,
  type SavedSecret,
  type Tool,
  type ToolCall,
} from '@watch-and-learn/contracts';
import type { SessionFile } from '../files/run-files.ts';
import type { Message, ModelRequest, Part, UserMessage } from '../model/index.ts';
import type { HistoryEntry } from '../runs/context.ts';
import { clip, latestWithin } from './clip.ts';
import type { DemoImage } from './demo-images.ts';
import { fileLines } from './files.ts';
import { instructions, routineAdvice } from './instructions.ts';
import { offeredTools } from './offered-tools.ts';

const longestSnapshot = 60_000;
const longestLine = 500;
const longestHistoryEntry = 4_000;
const historyBudget = 24_000;
const longestRoutine = 6_000;
const mostTabs = 30;
const mostSecrets = 50;
const mostFiles = 50;
const lastIterations = 3;

export interface SimilarRoutine {
  routine: Routine;
  tool: string;
  /** `step` counts from 1. */
  frames: { step: number; jpeg: string }[];
}

export interface Surroundings {
  demoImages: DemoImage[];
  history: HistoryEntry[];
  similar: SimilarRoutine[];
  browserTools: Tool[];
  observation: Observation;
  savedSecrets: SavedSecret[];
  files: SessionFile[];
}

/** A page cannot close the tags or open others: it does not know the mark, and loses it if it learns it. */
function untrusted(text: string, mark: string): string {
  return `<untrusted-${mark}>\n${text.replace(new RegExp(mark, 'gi'), '?')}\n</untrusted-${mark}>`;
}

function fromPerson(text: string, mark: string): string {
  return `<person-${mark}>\n${text}\n</person-${mark}>`;
}

export function remark({ text, quoted }: Pick<Notice, 'text' | 'quoted'>, mark: string): Part {
  return { text: quoted ? `${text}\n${untrusted(quoted, mark)}` : text };
}

function noticePart(notice: Notice, mark: string): Part {
  return notice.from === 'person' ? { text: fromPerson(notice.text, mark) } : remark(notice, mark);
}

function demoParts(images: DemoImage[]): Part[] {
  return images.flatMap(({ name, jpeg }, index) => [
    { text: `Demonstration picture ${index + 1} of ${images.length}, ${JSON.stringify(name)}, not the page now:` },
    { jpeg },
  ]);
}

/** Of older requests, the reply says enough. */
function withoutOldSteps(history: HistoryEntry[]): HistoryEntry[] {
  const lastStep = history.findLastIndex(({ role }) => role === 'step');
  const itsRequest = history.findLastIndex(({ role }, index) => role === 'user' && index < lastStep);
  return history.filter(({ role }, index) => role !== 'step' || index > itsRequest);
}

function historyParts(history: HistoryEntry[], mark: string): Part[] {
  if (history.length === 0) return [];
  const speakers = { assistant: 'You replied', hand: 'The person, by hand', step: 'A step of that run' };
  const entries = withoutOldSteps(history).map(({ role, text }) => ({ role, text: clip(text, longestHistoryEntry) }));
  const blocks: { byPerson: boolean; lines: string[] }[] = [];
  for (const { role, text } of latestWithin(entries, historyBudget)) {
    const last = blocks.at(-1);
    if (role === 'user') blocks.push({ byPerson: true, lines: [text] });
    else if (last && !last.byPerson) last.lines.push(`${speakers[role]}: ${text}`);
    else blocks.push({ byPerson: false, lines: [`${speakers[role]}: ${text}`] });
  }
  const told = blocks.map(({ byPerson, lines }) => (byPerson ? fromPerson : untrusted)(lines.join('\n'), mark));
  return [{ text: ['Earlier in this session, oldest first. These requests are over.', ...told].join('\n') }];
}

function describeParameter({ name, label, secret, example }: Parameter): string {
  if (secret) return `It fills in ${JSON.stringify(label)} by itself, from a saved secret or by asking the person.`;
  return `Argument ${name} is ${JSON.stringify(label)}, taught as ${JSON.stringify(clip(example ?? '', 200))}.`;
}

function routineParts({ routine, tool, frames }: SimilarRoutine, mark: string): Part[] {
  const lines = [
    routine.description,
    ...routine.parameters.map(describeParameter),
    ...routine.steps.map(({ summary }, index) => `${index + 1}. ${summary}`),
  ];
  return [
    remark(
      {
        text: `A taught routine, the tool ${tool}:`,
        quoted: clip(lines.join('\n'), longestRoutine),
      },
      mark,
    ),
    ...frames.flatMap(({ step, jpeg }) => [{ text: `The screen before its step ${step}, when taught:` }, { jpeg }]),
  ];
}

export function pageText({ page, tabs, dialog, snapshot }: Observation): string {
  const tabLines = tabs
    .slice(0, mostTabs)
    .map(({ index, current, title, url }) => `Tab ${index}${current ? ' (current)' : ''}: ${title} ${url}`);
  const lines = [
    `Address: ${page.url}`,
    `Title: ${page.title}`,
    ...(tabs.length > 1 ? tabLines : []),
    ...(dialog ? [`Dialog (${dialog.type}): ${dialog.message}`] : []),
  ];
  return [...lines.map((line) => clip(line, longestLine)), clip(snapshot, longestSnapshot)].join('\n');
}

export function pageParts(observation: Observation, mark: string): Part[] {
  const { dialog, screenshot } = observation;
  const text = dialog
    ? 'The page now. A dialog is open, and must be answered first, with browser_handle_dialog.'
    : 'The page now:';
  return [remark({ text, quoted: pageText(observation) }, mark), ...(screenshot ? [{ jpeg: screenshot }] : [])];
}

/** Only those of the site now open, so that no page can learn from the model where else the person has accounts. */
function secretParts(saved: SavedSecret[], { page }: Observation): Part[] {
  const here = saved.filter(({ origin }) => origin === URL.parse(page.url)?.origin);
  const names = here.slice(0, mostSecrets).map(({ name, kind }) => `${name} (${kind})`);
  return names.length > 0 ? [{ text: `Saved secrets for this site, for type_secret: ${names.join(', ')}.` }] : [];
}

/** A site may have chosen their names. */
function fileParts(files: SessionFile[], mark: string): Part[] {
  const quoted = fileLines(files.slice(-mostFiles));
  return quoted ? [remark({ text: "This session's files, oldest first:", quoted }, mark)] : [];
}

function deadlineParts({ iterations }: AgentTask): Part[] {
  const left = limits.agentIterations - iterations;
  return left > lastIterations ? [] : [{ text: `Turns left, with this one: ${left}. Call finish in the last.` }];
}

function asMade({ summary, result, ...call }: AgentCall): ToolCall {
  return call;
}

function userMessage(before: AgentTurn | undefined, parts: Part[], mark: string): UserMessage {
  const results = (before?.calls ?? []).map((call) => ({
    call: asMade(call),
    failed: call.result?.status !== 'done',
    parts: call.result ? [remark(call.result, mark)] : [],
  }));
  return { role: 'user', parts, results };
}

function endWith(message: UserMessage, parts: Part[]): UserMessage {
  const last = message.results.at(-1);
  if (!last) return { ...message, parts: [...message.parts, ...parts] };
  return { ...message, results: message.results.with(-1, { ...last, parts: [...last.parts, ...parts] }) };
}

/** Unless a tool has come into use, only the end differs from the request before, so the provider's cache serves the rest. */
export function buildRequest(task: AgentTask, surroundings: Surroundings): ModelRequest {
  const { demoImages, history, similar, observation, savedSecrets, files } = surroundings;
  const mark = task.id.slice(-12);
  const opening = [
    ...demoParts(demoImages),
    { text: `This run's mark is ${mark}.` },
    ...(similar.length > 0 ? [{ text: routineAdvice }] : []),
    ...similar.flatMap((routine) => routineParts(routine, mark)),
    ...historyParts(history, mark),
    { text: `The task:\n${fromPerson(task.goal, mark)}` },
  ];
  const leadUp = (index: number, notices: Notice[]): UserMessage => {
    const parts = [...(index === 0 ? opening : []), ...notices.map((notice) => noticePart(notice, mark))];
    return userMessage(task.turns[index - 1], parts, mark);
  };
  return {
    instructions,
    tools: offeredTools(task, surroundings),
    messages: [
      ...task.turns.flatMap(({ notices, ...reply }, index): Message[] => [
        leadUp(index, notices),
        { role: 'model', ...reply, calls: reply.calls.map(asMade) },
      ]),
      endWith(leadUp(task.turns.length, task.notices), [
        ...pageParts(observation, mark),
        ...secretParts(savedSecrets, observation),
        ...fileParts(files, mark),
        ...deadlineParts(task),
      ]),
    ],
  };
}
