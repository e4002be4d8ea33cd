export type Stage = [tool: string, given: Record<string, unknown>];

/** Filling fires no key event, and some pages check a field only on one. Shift changes nothing. */
const harmlessKey: Stage = ['browser_press_key', { key: 'Shift' }];

/** The calls to MCP that make up one of the agent's calls, whose arguments have been checked. */
export function stagesOf(name: string, given: Stage[1]): Stage[] {
  if (name === 'browser_fill_form') {
    return (given.fields as { type: string }[]).flatMap((field): Stage[] => [
      [name, { fields: [field] }],
      ...(field.type === 'textbox' ? [harmlessKey] : []),
    ]);
  }
  if (name !== 'browser_type') return [[name, given]];
  const { target, text, slowly, submit } = given;
  const stages: Stage[] = [
    [name, { target, text: slowly ? '' : text }],
    slowly ? [name, { target, text, slowly }] : harmlessKey,
  ];
  return submit ? [...stages, ['browser_press_key', { key: 'Enter' }]] : stages;
}
