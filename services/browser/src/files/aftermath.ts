import type { PodAction } from '@watch-and-learn/contracts';
import type { Performed } from '../parts.ts';
import { pollUntil } from '../waiting.ts';
import type { Download } from './downloads.ts';
import type { Files } from './index.ts';

const asksForFile =
  'The page asks for a file. To give one, call browser_upload_file on the element that asks, in place of clicking it. With no file to give, ask for one.';

function sentenceFor({ name, file, failure }: Download, forModel: boolean): string {
  if (failure) return failure;
  if (!file) return `${JSON.stringify(name)} is still downloading.`;
  const details = forModel ? ` (${file.mediaType}, ${file.bytes} bytes). Its file id is ${file.id}` : '';
  return `Downloaded ${JSON.stringify(name)}${details}.`;
}

/** Adds to an action's result what it did with files, beyond what a step was taught to expect. */
export class FileAftermath {
  readonly #files: Files;
  /** One that begins after its action has ended is told with the run's next. */
  #untold: Download[] = [];

  constructor(files: Files) {
    this.#files = files;
    files.downloads.events.on('began', (download) => download.runId && this.#untold.push(download));
  }

  async follow(
    action: PodAction,
    runId: string,
    signal: AbortSignal,
    act: () => Promise<Performed>,
  ): Promise<Performed> {
    const { choosers, downloads } = this.#files;
    const began = Date.now();
    choosers.cancel();
    const performed = await act();
    if (performed.failure) return performed;
    await pollUntil(() => signal.aborted || !downloads.isBusy(began), Infinity);
    const all = this.#untold.splice(0).filter((each) => each.runId === runId);
    if (performed.downloads) return performed;

    const isTool = action.kind === 'tool';
    const sentences = all.map((download) => sentenceFor(download, isTool));
    if (choosers.isOpen()) sentences.push(isTool ? asksForFile : 'The page asks for a file.');
    if (sentences.length === 0) return performed;
    const files = all.flatMap(({ file }) => file ?? []);
    // A step that was taught with other effects is judged by those.
    const message =
      (isTool || action.step.effects.length === 0) &&
      all.find((each) => each.failure && each.beganAt >= began)?.failure;
    return {
      ...performed,
      text: [performed.text ?? [], sentences].flat().join('\n'),
      downloads: files.length > 0 ? files : undefined,
      failure: message ? { code: 'action_failed', message } : undefined,
    };
  }
}
