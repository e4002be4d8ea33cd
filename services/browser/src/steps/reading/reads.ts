import {
  type Action,
  limits,
  type MarkedOutput,
  type MarkOutputRequest,
  type OutputChoice,
  type OutputPreview,
  outputValue,
  type PreviewOutputRequest,
  ProblemError,
} from '@watch-and-learn/contracts';
import { essence } from '../../page/matching/words.ts';
import type { PageMessage, Point } from '../../page/protocol.ts';
import type { Offer, Read } from '../../page/reading/finding.ts';
import type { Hands } from '../../parts.ts';
import { within } from '../../waiting.ts';
import type { Recorder } from '../recording/recorder.ts';
import type { Recordings } from '../recording/recordings.ts';
import type { Entry, StepLog } from '../recording/step-log.ts';
import type { Senses } from '../senses.ts';
import { onScreen, placed, type Placement } from '../worlds/layout.ts';
import type { World } from '../worlds/world.ts';
import { excessOf, holdsSecret, secretHider, withoutSecrets } from './checks.ts';
import { taughtTiming } from './freshness.ts';

interface Offered extends Offer {
  world: World;
  placement: Placement;
}

const sampleRows = 5;
/** How long after its click a Copy button may copy. */
const copyPatience = 3000;
const selectingKeys = /^(Control\+[acx]|(Control\+)?Shift\+(Arrow\w+|Home|End)|Control\+Insert|Shift\+Delete)$/;

function onlySelects({ action }: Entry): boolean {
  if (action.type === 'press') return selectingKeys.test(action.key);
  return action.type === 'click' || action.type === 'drag';
}

function saysCopy(action: Action): boolean {
  if (action.type !== 'click') return false;
  const { name, text, attributes, classes, icon } = action.target;
  return /copy(?!right)|clipboard/i.test([name, text, attributes.title, attributes.id, classes, icon].join(' '));
}

function choiceOf({ action: { kind, columns, clues }, value, bounds, placement }: Offered): OutputChoice {
  const isValue = typeof value === 'string';
  return {
    kind,
    columns: kind === 'table' ? columns : undefined,
    label: (kind === 'list' ? columns?.[0] : clues?.column) ?? clues?.label,
    bounds: onScreen(bounds, placement),
    sample: outputValue({ kind, columns }, isValue ? value : value.slice(0, sampleRows)),
    count: isValue ? undefined : value.length,
  };
}

/** Something with nothing around it to know it by could not be found again. */
function canBeFound({ action: { target, clues, columns } }: Offer): boolean {
  const telling = [clues?.label, clues?.section, clues?.column, clues?.marks[0], clues?.card, columns, target?.row];
  return telling.some((each) => each !== undefined);
}

/** Records what the person reads while teaching: the outputs that they mark, and the values that they copy. */
export class Reads {
  readonly #senses: Senses;
  readonly #recorder: Recorder;
  readonly #recordings: Recordings;
  readonly #log: StepLog;
  readonly #hands: Hands;

  constructor(senses: Senses, recorder: Recorder, recordings: Recordings, log: StepLog, hands: Hands) {
    this.#senses = senses;
    this.#recorder = recorder;
    this.#recordings = recordings;
    this.#log = log;
    this.#hands = hands;
    senses.worlds.events.on('message', (world, message) => recordings.current() && this.#hear(world, message));
  }

  async preview({ point }: PreviewOutputRequest): Promise<OutputPreview> {
    return { choices: (await this.#offers(point)).map(choiceOf) };
  }

  async mark({ name, kind, point }: MarkOutputRequest): Promise<MarkedOutput> {
    const offers = await this.#offers(point);
    const offer = offers.find(({ action }) => kind === undefined || action.kind === kind);
    if (!offer) {
      const others =
        offers.length > 0
          ? `What is there is a ${offers.map(({ action }) => action.kind).join(' and a ')}.`
          : 'Secrets are never read.';
      const where = point ? 'at that point' : 'in what is selected';
      throw new ProblemError(
        'nothing_to_read',
        `There is no ${kind ?? 'value, list or table'} to read ${where}. ${others}`,
      );
    }
    const excess = excessOf(offer.value);
    if (excess) throw new ProblemError('too_large', `That is too much for an output. ${excess}`);
    if (this.#output(name)) throw new ProblemError('output_exists', `There is an output named "${name}" already.`);
    if (this.#log.entries().filter(({ action }) => action.type === 'read' && action.output).length >= limits.outputs) {
      throw new ProblemError('too_large', `A routine has at most ${limits.outputs} outputs.`);
    }
    const selectedSince = point ? undefined : await offer.world.call('selectedSince');
    this.#record({ name, output: true }, offer.world, offer, Date.now(), selectedSince ?? Infinity);
    await this.#recorder.flush();
    return { ...choiceOf(offer), name };
  }

  async unmark(name: string): Promise<void> {
    await this.#begin();
    const entry = this.#output(name);
    if (!entry) throw new ProblemError('not_found', `There is no output named "${name}".`);
    this.#log.drop(entry);
    await this.#recorder.flush();
  }

  #output(name: string): Entry | undefined {
    return this.#log.entries().find(({ action }) => action.type === 'read' && action.output && action.name === name);
  }

  async #begin(): Promise<void> {
    if (!this.#recordings.current()) throw new ProblemError('not_recording', 'This browser is not recording.');
    await this.#recorder.flush();
  }

  async #offers(point: Point | undefined): Promise<Offered[]> {
    await this.#begin();
    const { worlds, tabs, layout } = this.#senses;
    const found = await Promise.all(
      worlds.of(tabs.current()).map(async (world): Promise<Offered[]> => {
        const placement = await layout.place(world);
        const { viewport, offset, visible } = placement;
        const local = point && {
          x: (point.x - viewport.x) / viewport.scale - offset.x,
          y: (point.y - viewport.y) / viewport.scale - offset.y,
        };
        const asking = local ? world.call('offersAt', local) : world.call('offersInSelection');
        const offers = visible ? await (worlds.isTop(world) ? asking : within(3000, asking)) : [];
        return (offers ?? []).map((offer) => ({ ...offer, world, placement }));
      }),
    );
    const redact = await secretHider(this.#senses);
    return (found.find(({ length }) => length > 0) ?? [])
      .filter((offer) => canBeFound(offer) && !holdsSecret(offer, redact))
      .map((offer) => ({ ...offer, value: withoutSecrets(offer.value, redact) }));
  }

  #hear(world: World, message: PageMessage): void {
    if (message.kind === 'copied') {
      const { offer, time, selectedSince } = message;
      const isOpen = !holdsSecret(offer, this.#senses.vault.redactor());
      if (isOpen && !excessOf(offer.value))
        this.#record({ name: this.#copyName(time) }, world, offer, time, selectedSince);
    }
    if (this.#hands.broughtClipboard) return;
    if (message.kind === 'script-copied') this.#recorder.inTurn(() => this.#noteCopier(world, message.time));
    if (message.kind === 'pasted') this.#recorder.inTurn(() => this.#tracePaste(message.text));
  }

  /** No output can have it, since theirs begin with a letter. */
  #copyName(time: number): string {
    return `_copy_${time.toString(36)}`;
  }

  #record(
    naming: Pick<Read, 'name' | 'output'>,
    world: World,
    offer: Offer,
    time: number,
    selectedSince: number,
  ): void {
    const { layout, pictures } = this.#senses;
    const placing = layout.place(world);
    const frame = pictures.at(time).catch(() => undefined);
    this.#recorder.inTurn(async () => {
      for (const entry of this.#log.entries().toReversed()) {
        if (entry.began < selectedSince || entry.tab !== world.page || !onlySelects(entry)) break;
        this.#log.drop(entry);
      }
      const before = this.#log.entries().findLast(({ action }) => action.type !== 'read');
      const { target, clues } = offer.action;
      const action: Read = {
        ...{ type: 'read', ...offer.action, ...naming },
        target: target && placed({ ...target, bounds: offer.bounds }, await placing),
        clues: clues && { ...clues, ...(!before || before.tab === world.page ? taughtTiming(offer.age, before) : {}) },
      };
      return { action, tab: world.page, by: 'person', since: time, time, frame };
    });
  }

  #noteCopier({ page }: World, time: number): undefined {
    const last = this.#log.entries().findLast(({ began }) => began <= time);
    if (last?.action.type !== 'click' || last.by !== 'person' || last.tab !== page || time - last.time > copyPatience)
      return;
    this.#log.amend(last, { ...last.action, copies: true });
  }

  /** Only a paste shows what a page's own Copy button copied. */
  #tracePaste(text: string): undefined {
    const entries = this.#log.entries();
    const copied = entries.findLastIndex(({ action }) => action.type === 'read' && !action.output);
    const { action: last } = entries[copied] ?? {};
    if (last?.type === 'read' && essence(last.example ?? '') === essence(text)) return;
    const later = entries.slice(copied + 1);
    const source =
      later.findLast(({ action }) => action.type === 'click' && action.copies) ??
      later.findLast(({ action }) => saysCopy(action));
    if (source?.action.type !== 'click' || excessOf(text)) return;
    if (this.#senses.vault.redactor()(text) !== text) return;
    this.#log.amend(source, { ...source.action, copies: true });
    const { tab, began: time, frame } = source;
    const action: Read = { type: 'read', kind: 'value', name: this.#copyName(time), example: text };
    this.#log.put({ action, tab, by: 'person', since: time, time, frame });
  }
}
