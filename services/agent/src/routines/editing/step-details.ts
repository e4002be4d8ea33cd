import type { Effect, Lesson, Step, StepDetails } from '@watch-and-learn/contracts';
import { writesAt } from '../replay/going-back.ts';
import { isReadSlot } from '../replay/reads.ts';
import { setsOff, soundsFinal } from '../replay/writes.ts';
import { quote } from '../step-summary.ts';
import { namesUsedBy } from './pieces.ts';
import { fixedValuesOf } from './variables.ts';

function pathIn(address: string): string {
  const url = URL.parse(address);
  return url?.host ? url.pathname + url.hash : address;
}

function inWords(effect: Effect): string | undefined {
  switch (effect.type) {
    case 'navigation':
      return `the page ${pathIn(effect.url)}`;
    case 'request':
      if (effect.optional || effect.incidental) return undefined;
      if (effect.method === 'STORAGE') return 'the page to save it in the browser';
      if (effect.method === 'SOCKET') return 'the page to send it';
      return `the site’s answer to ${effect.method} ${pathIn(effect.url)}`;
    case 'dialog':
      return `the dialog ${quote(effect.message)}`;
    case 'popup':
      return `a new tab at ${pathIn(effect.url)}`;
    case 'download':
      return `a download like ${quote(effect.name)}`;
    case 'text':
      return `the text ${quote(effect.text)}`;
  }
}

export function waitsOf({ effects }: Step): string[] {
  return [...new Set(effects.flatMap((effect) => inWords(effect) ?? []))];
}

export function detailsOfSteps({ steps }: Lesson): StepDetails[] {
  return steps.map((step, index) => ({
    ...step,
    // An old site may save by a link, and then only the words tell.
    changesSite: writesAt(steps, index) || (setsOff(step) && soundsFinal(step.action)),
    waitsFor: waitsOf(step),
    parameters: namesUsedBy(step).filter((name) => !isReadSlot(name)),
    values: fixedValuesOf(step),
  }));
}
