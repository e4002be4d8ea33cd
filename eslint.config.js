import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';

const source = ['{services/*,operator,web}/src/**/*.{ts,tsx}', '{scripts,bench}/**/*.ts'];
const tests = ['**/*.test.{ts,tsx}'];

export default defineConfig(
  globalIgnores(['**/dist/', '**/out/', 'web/.next/', 'web/next-env.d.ts', '.data/']),
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      // TypeScript knows the globals of each part.
      'no-undef': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: source,
    ignores: tests,
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': 'error',
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      '@typescript-eslint/no-misused-promises': ['error', { checksVoidReturn: { attributes: false } }],
      // An async function with no await is the plain way to meet an asynchronous interface.
      '@typescript-eslint/require-await': 'off',
    },
  },
  { files: ['web/src/**/*.{ts,tsx}'], extends: [reactHooks.configs.flat.recommended] },
  {
    files: ['test/**', ...tests],
    rules: {
      // Vitest reads a fixture's dependencies from its first parameter, which may be `{}`.
      'no-empty-pattern': 'off',
      'no-restricted-syntax': [
        'error',
        {
          selector: "ExpressionStatement > CallExpression[callee.object.name='fc'][callee.property.name='assert']",
          message: 'Await it, or the test ends before the property has been tried.',
        },
      ],
      // Tests are not type-checked, and a JSON reply has no better type.
      '@typescript-eslint/no-explicit-any': 'off',
    },
  },
);
