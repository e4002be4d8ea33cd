export { advanceCommands, answersQuestion, resumeCommands } from './advance.ts';
export { goesOnToCommand } from './grammar/parse.ts';
export { planCommands } from './plan.ts';
export { loadSites, type Sites } from './sites.ts';
