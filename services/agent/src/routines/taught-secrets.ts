import {
  type Demonstration,
  type Lesson,
  ProblemError,
  type SaveRecordingRequest,
  type SaveSecretRequest,
} from '@watch-and-learn/contracts';
import type { PodClient } from '../browsers/pod-client.ts';
import { kindFor } from '../secrets/needs.ts';

type Choices = NonNullable<SaveRecordingRequest['saveSecrets']>;

/** The lesson with the names that its owner chose for the secrets to save. */
export function withSavedNames(lesson: Lesson, choices: Choices): Lesson {
  const savable = lesson.parameters.flatMap(({ name, savedAs }) => (savedAs ? name : []));
  const wrong = choices.filter(({ parameter }) => !savable.includes(parameter)).map(({ parameter }) => parameter);
  if (wrong.length > 0) {
    const known =
      savable.length > 0 ? `Those that can be saved are ${savable.join(', ')}.` : 'This routine has none to save.';
    throw new ProblemError('invalid_arguments', `Cannot save ${wrong.join(', ')} as a secret. ${known}`);
  }
  const parameters = lesson.parameters.map((parameter) => {
    const savedAs = choices.find((choice) => choice.parameter === parameter.name)?.name;
    return savedAs ? { ...parameter, savedAs } : parameter;
  });
  const places = parameters.flatMap(({ origin, savedAs }) => (savedAs ? `${origin} ${savedAs.toLowerCase()}` : []));
  if (new Set(places).size < places.length) {
    throw new ProblemError('invalid_arguments', 'Two secrets for one origin cannot be saved under the same name.');
  }
  return { ...lesson, parameters };
}

/** Fetches the chosen values. This is the only way in which a taught secret leaves the browser process. */
export async function secretsToSave(
  pod: PodClient,
  demonstration: Demonstration,
  lesson: Lesson,
  choices: Choices,
): Promise<SaveSecretRequest[]> {
  const requests: SaveSecretRequest[] = [];
  for (const { name, savedAs } of lesson.parameters) {
    const step = lesson.steps.find(({ action }) => action.type === 'type' && action.secret?.name === name);
    const taught = demonstration.steps.find((each) => each.step.id === step?.id)?.step.action;
    if (!savedAs || taught?.type !== 'type' || !taught.secret) continue;
    if (!choices.some(({ parameter }) => parameter === name)) continue;
    const typed = await pod.taughtSecrets([taught.secret.name]);
    for (const [origin, value] of new Map(typed.map((secret) => [secret.origin, secret.value]))) {
      if (origin && value && URL.canParse(origin))
        requests.push({ name: savedAs, origin, value, kind: kindFor(taught.target) });
    }
  }
  return requests;
}
