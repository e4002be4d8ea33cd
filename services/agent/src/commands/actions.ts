import type { Action, Command, CommandTask, PageElement } from '@watch-and-learn/contracts';
import { quote, summarizeStep } from '../routines/step-summary.ts';
import { insideQuotes } from '../routines/wording/tokens.ts';
import { chooseTargets, defaultFields, isCalled, isInGroup, isKind, searchBoxes } from './targets/choose.ts';

export type Chosen = NonNullable<CommandTask['chosen']>;
export type AimedCommand = Extract<Command, { type: 'click' | 'type' | 'select' | 'check' | 'search' }>;

export function isAimed(command: Command): command is AimedCommand {
  return ['click', 'type', 'select', 'check', 'search'].includes(command.type);
}

/** The elements that the command fits best, among those that can take it. */
export function targetsFor(command: AimedCommand, elements: PageElement[]): PageElement[] {
  const lists = elements.filter((element) => isKind(element, 'list'));
  const choices = elements.filter((element) => isChoice(element));
  switch (command.type) {
    case 'click':
      return chooseTargets(command.target, elements);
    case 'search':
      return searchBoxes(elements);
    case 'check':
      return chooseTargets(
        command.target,
        choices.filter(({ target }) => target.role !== 'option'),
      );
    case 'type': {
      if (command.field === undefined) return defaultFields(elements);
      const { field } = command;
      if (command.secret ?? command.saved) {
        const safe = elements.filter((element) => element.editable && (element.secret || isCalled(field, element)));
        return chooseTargets(field, safe);
      }
      const named = chooseTargets(
        field,
        elements.filter((element) => element.editable || lists.includes(element)),
      );
      return named.length === 0 && /\bsearch\b/i.test(field) ? searchBoxes(elements) : named;
    }
    case 'select': {
      const { field } = command;
      const named = field === undefined ? [] : chooseTargets(field, lists);
      if (named.length > 0) return named;
      const offered = choices.filter((choice) => field === undefined || isInGroup(field, choice));
      const options = chooseTargets(`“${command.option}”`, offered);
      return options.length > 0 || field !== undefined ? options : lists;
    }
  }
}

export function chooseAction(command: AimedCommand, element: PageElement): Chosen {
  const action = actionOn(command, element);
  const shown = action.type === 'type' && element.secret ? { ...action, secret: { name: '' } } : action;
  return { action, summary: summarizeStep(shown), handle: element.handle };
}

/** What the command looks for, in the person's words. */
export function sought(command: AimedCommand): string {
  const said = (words: string): string => quote(insideQuotes(words) ?? words);
  if (command.type === 'search') return 'a search box';
  if (command.type === 'type') return command.field === undefined ? 'a field to type into' : said(command.field);
  return said(command.type === 'select' ? (command.field ?? command.option) : command.target);
}

/** The command as a note for whoever takes over. */
export function describeCommand(command: Command): string {
  if (!isAimed(command)) return summarizeStep(command);
  switch (command.type) {
    case 'click':
      return `${command.manner === 'hover' ? 'Hover over' : 'Click'} ${sought(command)}`;
    case 'type':
      return `Type ${command.saved ? `the saved secret ${quote(command.saved)}` : command.secret ? 'a secret' : quote(command.value)} into ${sought(command)}`;
    case 'select':
      return `Choose ${quote(command.option)}`;
    case 'check':
      return `${command.checked ? 'Tick' : 'Untick'} ${sought(command)}`;
    case 'search':
      return `Search for ${quote(command.query)}`;
  }
}

function actionOn(command: AimedCommand, element: PageElement): Action {
  const { target } = element;
  switch (command.type) {
    case 'click':
      if (command.manner === 'hover') return { type: 'hover', target };
      return {
        type: 'click',
        target,
        ...(command.manner === 'double' && { count: 2 }),
        ...(command.manner === 'right' && { button: 'right' }),
      };
    case 'search':
      return { type: 'type', target, value: command.query };
    case 'check':
      return { type: 'check', target, checked: command.checked };
    case 'type':
      if (isKind(element, 'list')) return { type: 'select', target, values: [command.value] };
      return {
        type: 'type',
        target,
        value: command.value,
        ...((command.secret ?? command.saved) && { secret: { name: command.secret ?? '' } }),
      };
    case 'select':
      if (isKind(element, 'list')) return { type: 'select', target, values: [command.option] };
      return target.role === 'option' ? { type: 'click', target } : { type: 'check', target, checked: true };
  }
}

function isChoice(element: PageElement): boolean {
  return isKind(element, 'checkbox') || isKind(element, 'radio') || element.target.role === 'option';
}
