import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator } from 'playwright-core';
import { CommandError } from '../../services/cli/src/command.ts';
import { type Api, startProduct } from '../../test/support/product.ts';
import { middleOf, openUi, type Ui } from '../../test/support/ui.ts';
import { type Point, type Shot, size, startCamera } from './camera.ts';

interface PracticeForm {
  name: Point;
  city: Point;
  add: Point;
}

/** The UI shows the remote page as a picture, so a command in another session finds where its fields are. */
async function findPracticeForm(api: Api): Promise<PracticeForm> {
  const { id } = await api.startSession();
  const run = await api.say(id, "Type 'a' into name, then type 'b' into city and click Add contact");
  await api.endSession(id);
  const [name, city, add] = run.steps.flatMap(({ action }) =>
    action && 'target' in action && action.target?.bounds ? middleOf(action.target.bounds) : [],
  );
  if (!name || !city || !add) throw new CommandError(`The practice form was not found: ${run.message}`);
  return { name, city, add };
}

async function teachAndReplay(ui: Ui, form: PracticeForm): Promise<Shot[]> {
  const camera = await startCamera(ui.page, '1. Do the task once');
  const type = (text: string, delay: number): Promise<void> => ui.page.keyboard.type(text, { delay });
  async function click(target: Locator | Point): Promise<void> {
    if ('x' in target) return camera.click(await ui.pointInPage(target));
    const box = await target.boundingBox();
    if (!box) throw new CommandError(`Nothing shows for ${String(target)}.`);
    await camera.click(middleOf(box));
  }

  await sleep(600);
  await click(ui.button('Teach'));
  await ui.showing('Control');
  await click(form.name);
  await type('Ada Lovelace', 55);
  await click(form.city);
  await type('London', 55);
  await click(form.add);
  await ui.recordedStep('Add contact').waitFor();
  await sleep(900);

  camera.caption('2. Say what you did');
  await click(ui.button('Finish'));
  await ui.dialog.getByLabel('Description').focus();
  await type('Add Ada Lovelace from London to the contacts', 25);
  await ui.dialog.getByText('From the message').nth(1).waitFor();
  await sleep(1_000);
  await click(ui.button('Save routine'));
  await ui.chat.getByText('Routine saved').waitFor();

  camera.caption('3. Ask again with new values. It replays with no model');
  await click(ui.messageBox);
  await type('Add Grace Hopper from New York to the contacts', 25);
  const outcome = await ui.outcomeOf(() => click(ui.button('Send')));
  if (!outcome.startsWith('DoneRoutine · No model calls')) throw new CommandError(`The replay ended as: ${outcome}`);
  await sleep(3_500);
  return camera.stop();
}

/** The README's first routine, in a new installation. */
export async function filmStory(): Promise<Shot[]> {
  await using stack = new AsyncDisposableStack();
  const product = stack.adopt(await startProduct(), (started) => started.stop());
  const ui = stack.adopt(await openUi(), (opened) => opened.stop());
  const form = await findPracticeForm(product.api);
  await ui.page.setViewportSize(size);
  await ui.page.goto(product.signInLink);
  await ui.openBrowser();
  return await teachAndReplay(ui, form);
}
