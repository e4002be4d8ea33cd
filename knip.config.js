import manifest from './package.json' with { type: 'json' };

/** Fixture pages load these by path. */
const widgets = [
  ...['ace-builds', 'codemirror', 'datatables.net', 'flatpickr', 'imask', 'jquery', 'jquery-ui-dist'],
  ...['nouislider', 'quill', 'select2', 'sortablejs', 'tom-select'],
];

export default {
  // A module may export the types that its other exports are written in.
  ignoreExportsUsedInFile: { interface: true, type: true },
  ignoreBinaries: ['dpkg-query', 'kubectl', 'openssl', 'prlimit', 'setpriv'],
  workspaces: {
    '.': {
      entry: [
        'scripts/*.{ts,js}',
        'bench/main.ts',
        'bench/{contests,growth}/*.ts',
        'test/routines/{fixtures,apps}/*.ts',
        'test/stand-ins/relay.ts',
      ],
      // The root repeats the services' dependencies, which scripts/check/dependencies.ts checks.
      ignoreDependencies: [...Object.keys(manifest.dependencies), ...widgets, '@watch-and-learn/contracts'],
    },
    'services/agent': {
      entry: ['src/{main,web-main}.ts', 'assets/playwright/*'],
      // An exported script imports it; the service does not.
      ignoreDependencies: ['playwright'],
    },
    'services/browser': { entry: ['src/main.ts', 'src/page/index.ts'] },
    'services/cli': { entry: ['src/main.ts'] },
    'services/contracts': { includeEntryExports: true },
    operator: { entry: ['src/{main,install}.ts'] },
  },
};
