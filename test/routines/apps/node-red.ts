import type { Person } from '../harness/person.ts';
import type { Task } from '../harness/task.ts';
import { nodeNamed, nodeRed } from './sites/node-red.ts';

const node = (name: string) => ({ css: '.red-ui-flow-node-group', text: name });
const doneButton = '#node-dialog-ok';

async function deploy(person: Person) {
  await person.click('#red-ui-header-button-deploy');
  await person.see({ css: '.red-ui-notification', text: 'Successfully deployed' });
}

export const tasks: Task[] = [
  {
    name: 'Node-RED: add a node from the palette',
    start: nodeRed,
    values: { name: 'Boiler errors' },
    wording: ({ name }) => `Add a debug node named ${name} and deploy`,
    async teach(person, { name }) {
      await person.see(node('Log'));
      await person.drag('[data-palette-type=debug]', '#red-ui-workspace-chart', { to: { x: 0.6, y: 0.7 } });
      await person.click(node('debug 1'), { count: 2 });
      await person.fill('#node-input-name', name);
      await person.click(doneButton);
      await deploy(person);
    },
    expected: ({ name }) => [{ type: 'debug', name, flow: 'Heating', active: true, to: [] }],
    trials: [{ values: { name: 'Pump status' } }, { values: { name: 'Küche <°C> & "more"' } }],
  },
  {
    name: 'Node-RED: edit a function',
    start: nodeRed,
    values: { name: 'Scale', func: 'return { payload: msg.payload * 10 };' },
    wording: ({ name, func }) => `Set the code of the function ${name} to ${func}`,
    async teach(person, { name, func }) {
      await person.click(node(name), { count: 2 });
      await person.see({ css: '.view-line', text: 'return' });
      await person.fill('.monaco-editor', func);
      await person.click(doneButton);
      await deploy(person);
    },
    expected: ({ name, func }) => [{ ...nodeNamed(name), func }],
    trials: [
      { values: { name: 'Round', func: 'msg.payload = Math.round(msg.payload); return msg;' } },
      {
        values: {
          name: 'To °F',
          func: 'if (msg.topic) {\n  msg.payload = `${msg.payload * 1.8 + 32}°F`;\n}\nreturn [msg];',
        },
      },
      { values: { name: 'Round up' }, halts: /Round up/ },
    ],
  },
  {
    name: 'Node-RED: change a payload',
    start: nodeRed,
    values: { name: 'Morning', payload: 'heat on' },
    wording: ({ name, payload }) => `Make the inject node ${name} send ${payload}`,
    async teach(person, { name, payload }) {
      await person.click(node(name), { count: 2 });
      await person.fill({ css: '#node-input-property-container .red-ui-typedInput-input', index: 1 }, payload);
      await person.click(doneButton);
      await deploy(person);
    },
    expected: ({ name, payload }) => [{ ...nodeNamed(name), payload }],
    trials: [
      { values: { name: 'Evening', payload: 'lights off' } },
      { values: { name: 'Door & gate', payload: '{"open": true, "for": 5}' } },
      { values: { name: 'Door' }, halts: /Door/ },
    ],
  },
  {
    name: 'Node-RED: add a flow',
    start: nodeRed,
    values: { name: 'Security' },
    wording: ({ name }) => `Add a flow called ${name}`,
    async teach(person, { name }) {
      await person.see(node('Log'));
      await person.click('.red-ui-tab-button.red-ui-tabs-add a');
      await person.click({ css: '.red-ui-tab-label', text: 'Flow 1' }, { count: 2 });
      await person.fill('#node-input-name', name);
      await person.click(doneButton);
      await deploy(person);
    },
    expected: ({ name }) => [{ type: 'tab', name, to: [] }],
    trials: [{ values: { name: 'Watering' } }, { values: { name: 'Lights, 2nd floor (東)' } }],
  },
  {
    name: 'Node-RED: wire two nodes',
    start: nodeRed,
    values: { from: 'Round', to: 'Alerts' },
    wording: ({ from, to }) => `Wire the node ${from} into ${to}`,
    async teach(person, { from, to }) {
      const output = { css: '.red-ui-flow-port-output', within: node(from) };
      await person.drag(output, { css: '.red-ui-flow-port-input', within: node(to) });
      await deploy(person);
    },
    expected: ({ from, to }) => [{ ...nodeNamed(from), to: [...nodeNamed(from).to, to].sort() }],
    trials: [
      { values: { from: 'Round down', to: 'Audit trail' } },
      { values: { from: 'Morning', to: 'To °F' } },
      { values: { to: 'Audit' }, halts: /Audit/ },
    ],
  },
];
