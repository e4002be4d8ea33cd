import { z } from 'zod';
import { Bounds, Id, openEnum } from './common.ts';
import { Clues, Output } from './outputs.ts';

/** Text with slots. A list, so that braces in a user's own text never become a slot. */
export const Template = z
  .array(
    z.union([
      z.string(),
      z.object({
        parameter: z.string(),
        /** How the value is spelled in this place; as given when absent. */
        encoding: openEnum(['url', 'form', 'slug', 'underscores', 'ungrouped', 'clock']).optional(),
        /** For a date: how this place spells it, as a date-fns pattern such as `dd/MM/yyyy`. */
        format: z.string().optional(),
        /** For a list: this place takes all its items, with this between them. */
        separator: z.string().optional(),
      }),
    ]),
  )
  .meta({ id: 'Template', description: 'Text with slots that parameters fill.' });
export type Template = z.infer<typeof Template>;

/** An element as it was at the moment of the event. No single field has to survive a redesign. */
export const Target = z
  .object({
    tag: z.string(),
    role: z.string().optional(),
    /** The accessible name. */
    name: z.string().optional(),
    label: z.string().optional(),
    placeholder: z.string().optional(),
    text: z.string().optional(),
    /** Those likely to last: id, name, type, href, autocomplete, test ids and the like. */
    attributes: z.record(z.string(), z.string()),
    classes: z.array(z.string()).optional(),
    /** For an element without words: the classes and picture names of what it shows. */
    icon: z.array(z.string()).optional(),
    /** For an element that does not show its name: what is drawn in it, which outlasts its classes. */
    drawing: z.array(z.string()).optional(),
    /** The first of its texts, where that is set apart from the rest as a name is from its details. */
    lead: z.string().optional(),
    /** For a field with no label: the text beside it that serves as one. */
    nearLabel: z.string().optional(),
    /** The sort of place that it stands in, unless that is the page's own content. */
    area: openEnum(['dialog', 'navigation']).optional(),
    /** The form, row, dialog or toolbar around it. */
    group: z
      .object({
        /** The path that its form is sent to. */
        action: z.string().optional(),
        /** What each of the other fields is called. */
        fields: z.array(z.string()),
        /** The captions of the other controls of its own kind. */
        companions: z.array(z.string()),
        /** It is the one button that sends these fields. */
        submits: z.boolean().optional(),
      })
      .optional(),
    /** It closes a cookie, newsletter or other passing notice. */
    dismisses: z.boolean().optional(),
    /** Its caption has a number, and no other element has that caption with another number. */
    soleCaption: z.boolean().optional(),
    neighbours: z
      .object({
        before: z.string().optional(),
        after: z.string().optional(),
        heading: z.string().optional(),
        /** The page's main heading. */
        title: z.string().optional(),
      })
      .optional(),
    row: z
      .object({
        /** The texts of the row or card around the element, one per cell. */
        texts: z.array(z.string()),
        /** The one of them that tells this row from the others. Replay insists on it. */
        identity: z.string().optional(),
        /** In a table with headers: the column of each of `texts`. */
        columns: z.array(z.string()).optional(),
        /** Where in the row's markup each of `texts` stands. */
        places: z.array(z.string()).optional(),
        /** In a table: the element's own column. */
        cell: z.string().optional(),
        /** Those of `classes`, `icon` and `cell` that tell it from its like in this row. Replay insists on them. */
        marks: z.array(z.string()).optional(),
        /** `identity` may be only a heading, so replay insists on it only when a parameter fills it. */
        loose: z.boolean().optional(),
        /** Names that the site gives this element and none of its like. One of them stands in for a fixed `identity`. */
        keys: z.array(z.string()).optional(),
        /** The heading above the row, when a row under another heading had its identity too. */
        section: z.string().optional(),
        /** `texts` as a few other rows had them. They show where each text has gone after a redesign. */
        samples: z.array(z.array(z.string())).optional(),
        /** CSS of the row itself. */
        path: z.string().optional(),
      })
      .optional(),
    /** Its place among the elements that look the same, from 0. */
    position: z.object({ index: z.number().int(), count: z.number().int() }).optional(),
    /** For an entry of a list, or something in one. With a slot on `position`, that alone picks the entry. */
    item: z
      .object({
        /** From `1`; a slot may also fill in `last`. */
        position: z.string(),
        count: z.number().int(),
        /** What tells its list from others, and stays the same from page to page. */
        list: z.string().optional(),
      })
      .optional(),
    /** It only turns pages: those of a `calendar`, or of the list whose `item.list` this is. */
    turns: z.string().optional(),
    /** For a day in a calendar: its date, as `2027-03-14`. Replay turns the calendar's pages to it. */
    date: z.string().optional(),
    /**
     * With `date`, for a calendar that is no popup: what the page calls it, or empty if it is the only one.
     * Without `date`, the day's month could not be read, and replay halts.
     */
    calendar: z.string().optional(),
    /** It was offered for what had just been typed. With a slot, a longer name that holds the value will do. */
    suggestion: z.boolean().optional(),
    /** A slot fills only the start of its caption. The price, count or remark that follows may be any. */
    detailed: z.boolean().optional(),
    /** CSS, from its own document or shadow root. */
    path: z.string().optional(),
    /** CSS of each shadow host around it, outermost first. */
    shadowHosts: z.array(z.string()).optional(),
    /** The frames around it, outermost first. */
    frames: z.array(z.object({ url: z.string(), name: z.string().optional(), path: z.string().optional() })).optional(),
    bounds: Bounds.optional(),
    /** From a Chrome DevTools recording, which says little else about an element. */
    recorded: z
      .object({
        /** Alternatives, each a chain through shadow roots: CSS, or with `xpath/` or `pierce/` before it. */
        selectors: z.array(z.array(z.string())),
        /** The accessible names of elements around it. */
        within: z.array(z.string()).optional(),
        /** The index of each frame around it, outermost first. */
        frame: z.array(z.number().int()).optional(),
      })
      .optional(),
  })
  .meta({ id: 'Target', description: 'An element as it was when it was acted on.' });
export type Target = z.infer<typeof Target>;

export const ScrollDirection = z.enum(['up', 'down', 'left', 'right']);
export const ScrollAmount = z.enum(['little', 'page', 'all']);

const Point = z.object({ x: z.number(), y: z.number() });

/**
 * `before` or `after` the destination's entry in a list; `inside` the column that the destination heads; at a `point`
 * of it; or `first` or `last` in the target's own list, whichever entry is there. Absent for its middle.
 */
const DropSide = openEnum(['before', 'after', 'inside', 'point', 'first', 'last']);

export const Action = z
  .discriminatedUnion('type', [
    z.object({ type: z.literal('navigate'), url: z.string() }),
    z.object({ type: z.literal('history'), move: z.enum(['back', 'forward', 'reload']) }),
    z.object({
      type: z.literal('click'),
      target: Target,
      button: z.enum(['left', 'middle', 'right']).optional(),
      count: z.number().int().min(1).max(3).optional(),
      /** It puts on the clipboard what the next step reads. */
      copies: z.boolean().optional(),
      modifiers: z.array(z.enum(['Alt', 'Control', 'Meta', 'Shift'])).optional(),
      /** On a canvas or a drawing: CSS pixels from its top left corner. */
      offset: Point.optional(),
    }),
    z.object({
      type: z.literal('type'),
      target: Target,
      /** What the field holds afterwards, or with `placement` what is added to it. Empty for a secret. */
      value: z.string(),
      /** The field keeps its text, and `value` goes on this side of it. */
      placement: z.enum(['after', 'before']).optional(),
      /** With `placement`: the white space between the two. */
      separator: z.string().optional(),
      /** Names a value that only the browser process holds, and the one origin where it may be typed. */
      secret: z.object({ name: z.string(), origin: z.string().optional() }).optional(),
    }),
    /** `key` as Playwright spells it: `Enter`, `Control+s`. */
    z.object({ type: z.literal('press'), key: z.string(), target: Target.optional() }),
    /** `values` are the options' labels. */
    z.object({ type: z.literal('select'), target: Target, values: z.array(z.string()) }),
    z.object({ type: z.literal('check'), target: Target, checked: z.boolean() }),
    /** Later steps use a value through a slot whose parameter is `@` and the name. */
    z.object({
      type: z.literal('read'),
      ...Output.shape,
      /** The run returns it. Otherwise it was copied, for a later step. */
      output: z.boolean().optional(),
      /** Where it is, with no word of its own text. Absent for what the click before put on the clipboard. */
      target: Target.optional(),
      clues: Clues.optional(),
      /** The value when it was taught. */
      example: z.string().optional(),
    }),
    z.object({
      type: z.literal('upload'),
      /** The file field, or what opens its chooser. */
      target: Target,
      /** The user's files. A slot fills an `id`; `name` is for people, and as it was taught. */
      files: z.array(z.object({ id: z.string(), name: z.string() })),
    }),
    /** A check that someone added. It waits until the page shows `value`, does not, or has it in its address. */
    z.object({ type: z.literal('expect'), condition: openEnum(['text', 'no_text', 'address']), value: z.string() }),
    z.object({ type: z.literal('hover'), target: Target }),
    z.object({
      type: z.literal('drag'),
      target: Target,
      /** Where the target is held, in shares of its width and height. */
      grip: Point.optional(),
      destination: Target,
      side: DropSide.optional(),
      /** For `point`: CSS pixels from the destination's top left corner. */
      offset: Point.optional(),
      /** In a recording: other ways to say where it was dropped. The routine keeps the one that is described. */
      alternatives: z.array(z.object({ destination: Target, side: DropSide.optional() })).optional(),
    }),
    z.object({ type: z.literal('scroll'), direction: ScrollDirection, amount: ScrollAmount }),
    z.object({
      type: z.literal('dialog'),
      accept: z.boolean(),
      message: z.string().optional(),
      /** The answer to a prompt. */
      value: z.string().optional(),
    }),
    z.object({
      type: z.literal('tab'),
      operation: z.enum(['open', 'select', 'close']),
      /** Which tab, in the order in which the routine met them, from 0. */
      tab: z.number().int().optional(),
      title: z.string().optional(),
    }),
  ])
  .meta({ id: 'Action', description: 'Open union: later releases may add types.' });
export type Action = z.infer<typeof Action>;
export type ActionOf<Type extends Action['type']> = Extract<Action, { type: Type }>;

export function targetOf(action: Action): Target | undefined {
  return 'target' in action ? action.target : undefined;
}

/** Errors, warnings and the like that came with an effect when it was taught. At replay, any other fails the step. */
const Objections = z.array(z.string()).optional();

/** What a step caused when it was taught. Replay waits for each, and fails the step without it. */
export const Effect = z
  .discriminatedUnion('type', [
    z.object({ type: z.literal('navigation'), url: z.string(), objections: Objections }),
    z.object({
      type: z.literal('request'),
      /** Or `SOCKET` for a message over a WebSocket, and `STORAGE` for a write to local storage. */
      method: z.string(),
      url: z.string(),
      status: z.number().int().optional(),
      /** Milliseconds from the action to the request, when it was taught. */
      delay: z.number().int().optional(),
      /** The page may do without it. Replay waits only about `delay`, and fails only if the site refuses it. */
      optional: z.boolean().optional(),
      objections: Objections,
      /** Without `objections`: no error notice followed it, so one that does at replay fails the step. */
      unopposed: z.boolean().optional(),
      /** It may be telemetry, so it may be blocked. Only an answer of 400 or more fails the step. */
      incidental: z.boolean().optional(),
      /** The GraphQL operation or JSON-RPC method, which tells it from other requests to the address. */
      operation: z.string().optional(),
      /** What tells it from other requests to the address is that it holds a typed value. */
      carriesValues: z.boolean().optional(),
    }),
    z.object({ type: z.literal('dialog'), message: z.string() }),
    z.object({ type: z.literal('popup'), url: z.string() }),
    z.object({
      type: z.literal('download'),
      /** The file's name when it was taught. */
      name: z.string(),
      /** What its bytes were when it was taught. */
      mediaType: z.string().optional(),
      /** Milliseconds from the action to its beginning, when it was taught. */
      delay: z.number().int().optional(),
      /** The routine's output that returns the file. */
      output: z.string().optional(),
    }),
    z.object({
      type: z.literal('text'),
      text: z.string(),
      /** It is a typed value, which the page showed anew. */
      echo: z.boolean().optional(),
      objections: Objections,
    }),
  ])
  .meta({ id: 'Effect', description: 'Open union: later releases may add types.' });
export type Effect = z.infer<typeof Effect>;

/**
 * A place in a step that a parameter fills. `path` leads from the step to a string, such as
 * `action.value`, `action.target.row.identity` or `effects.0.url`. A target's field with a slot
 * must match exactly at replay.
 */
export const Slot = z.object({ path: z.string(), template: Template });
export type Slot = z.infer<typeof Slot>;

/** One intent, holding the values it was taught with; `slots` say where new ones go. */
export const Step = z
  .object({
    id: Id,
    action: Action,
    effects: z.array(Effect),
    slots: z.array(Slot).optional(),
    /** A list parameter. Neighbouring steps with the same one are played together, once for each of its items. */
    each: z.string().optional(),
    /** With `each`: it is played only for the first item, or only for those after it. */
    round: openEnum(['first', 'later']).optional(),
  })
  .meta({ id: 'Step', description: 'One action of a routine, and what it should cause.' });
export type Step = z.infer<typeof Step>;

export const ShownStep = Step.extend({ summary: z.string(), frameId: Id.optional() }).meta({
  id: 'ShownStep',
  description: 'A step in words, with the picture from just before it.',
});
export type ShownStep = z.infer<typeof ShownStep>;
